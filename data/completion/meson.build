completion = files('umber.bash')
completion_dir = get_option('datadir') / 'bash-completion/completions'

install_data(completion, rename: 'umber', install_dir: completion_dir)
install_symlink('umber-dxc', pointing_to: 'umber', install_dir: completion_dir)
