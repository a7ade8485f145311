# Respells what Godot 4 renamed, so that Godot 3 can run the logic of the spawner and the recorder.
/^class_name/d
s/^@export[^ ]* var/var/
s/^(signal [a-z_]+)\(.*/\1/
s/\.is_empty\(\)/.empty()/g
s/([a-z_]+)\.emit\(\)/emit_signal("\1")/
s/([a-z_]+)\.emit\(/emit_signal("\1", /
s/^\tvar data = JSON.parse_string\(FileAccess.*/\tvar file := File.new()\n\tfile.open(export_path, File.READ)\n\tvar data = parse_json(file.get_as_text())/
s/: WaveSpawner\b/: Node/
s/\.([a-z_]+)\.connect\(([a-z_]+)\)/.connect("\1", self, "\2")/
s/DirAccess\.make_dir_recursive_absolute/Directory.new().make_dir_recursive/
s/^\tvar file := FileAccess.open\(path, FileAccess.WRITE\)/\tvar file := File.new()\n\tif file.open(path, File.WRITE) != OK:\n\t\tfile = null/
s/\.path_join\(/.plus_file(/
s/("[^"]*")\.join\(([a-z_]+)\)/PoolStringArray(\2).join(\1)/
s/PackedStringArray/PoolStringArray/
s/: Variant\b//
