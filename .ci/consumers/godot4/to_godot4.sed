# Respells the spawner's driver as the main scene of a Godot 4 project, which takes $EARLY as its argument.
s/^extends SceneTree/extends Node/
s/^func _init/func _ready/
s/^\tquit\(\)/\tget_tree().quit()/
s/\.connect\(("[a-z_]+"), self, "([a-z_]+)"\)/.connect(\1, \2)/
s/\.empty\(\)/.is_empty()/
s/OS\.get_environment\("EARLY"\)/OS.get_cmdline_user_args()[0]/
