# Respells what Godot 4 renamed, so that Godot 3 can run the spawner's logic.
/^class_name/d
s/^@export[^ ]* var/var/
s/^(signal [a-z_]+)\(.*/\1/
s/\.is_empty\(\)/.empty()/g
s/([a-z_]+)\.emit\(\)/emit_signal("\1")/
s/([a-z_]+)\.emit\(/emit_signal("\1", /
s/^\tvar data = JSON.parse_string\(FileAccess.*/\tvar file := File.new()\n\tfile.open(export_path, File.READ)\n\tvar data = parse_json(file.get_as_text())/
