subdir('completion')
subdir('dbus')
subdir('schemas')
subdir('templates')
