subdir('dbus')
subdir('schemas')
subdir('templates')
