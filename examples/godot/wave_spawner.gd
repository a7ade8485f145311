class_name WaveSpawner
extends Node
## Plays one level of a Wavewright export, in Godot 4. The export's time must be in seconds.
##
## Add it to a scene, connect [signal spawn_requested], and call [method play].
## Call [method enemy_removed] whenever one of its enemies dies or leaks.

signal wave_started(number: int)
signal spawn_requested(enemy: String, path: String, hp: float)
signal level_finished

@export_file("*.json") var export_path := "res://waves.json"
## The first level, if this is empty.
@export var level_id := ""

var _waves: Array = []
var _wave := 0
var _next_spawn := 0
var _alive := 0
## Seconds into the wave; below zero during the break before it.
var _clock := 0.0


func _ready() -> void:
	set_physics_process(not _waves.is_empty())


func play() -> void:
	var data: Variant = JSON.parse_string(FileAccess.get_file_as_string(export_path))
	if not data is Dictionary or data["units"]["time"] != "seconds":
		push_error("%s is not a Wavewright export in seconds" % export_path)
		return
	for level: Dictionary in data["levels"]:
		if level_id.is_empty() or level["id"] == level_id:
			_waves = level["waves"]
			_begin_break(0)
			return
	push_error("%s has no level %s" % [export_path, level_id])


func enemy_removed() -> void:
	_alive -= 1


## For an enemy that the game adds itself, such as one from a split.
func enemy_added() -> void:
	_alive += 1


func _physics_process(delta: float) -> void:
	var spawns: Array = _waves[_wave]["spawns"]
	if _clock <= 0.0 and _clock + delta > 0.0:
		wave_started.emit(_wave + 1)
	_clock += delta
	while _next_spawn < spawns.size() and spawns[_next_spawn]["time"] < _clock:
		var spawn: Dictionary = spawns[_next_spawn]
		_next_spawn += 1
		_alive += 1
		spawn_requested.emit(spawn["enemy"], spawn["path"], spawn["hp"])
	if _clock > 0.0 and _next_spawn == spawns.size() and _alive <= 0:
		_begin_break(_wave + 1)


func _begin_break(wave: int) -> void:
	_wave = wave
	_next_spawn = 0
	set_physics_process(wave < _waves.size())
	if wave < _waves.size():
		_clock = -_waves[wave]["delay"]
	else:
		level_finished.emit()
