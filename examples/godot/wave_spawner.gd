class_name WaveSpawner
extends Node
## Plays one level of a Wavewright export, in Godot 4.0 or later. The export's time must be in seconds.
##
## Add it to a scene, connect [signal spawn_requested], and call [method play].
## Call [method enemy_removed] whenever one of its enemies dies or leaks.
## To retry the level, remove its enemies and call [method play] again.

signal wave_started(number: int)
signal spawn_requested(enemy: String, path: String, hp: float)
signal level_finished

@export_file("*.json") var export_path := "res://waves.json"
## The first level, if this is empty.
@export var level_id := ""

## The level in the export, for its gold, interest, tower pool and the rest.
var level: Dictionary = {}
## While [signal spawn_requested] is emitted: the number of the wave that the enemy belongs to.
var spawning_wave := 0

var _started := 0
## For each wave that has spawns left: its number, its start, and its next spawn.
var _spawning: Array = []
var _alive := 0
var _clock := 0.0
## When the wait for the next wave begins, and when it ends. Infinite while that is not known.
var _wait_from := INF
var _due := INF


func _ready() -> void:
	set_physics_process(not level.is_empty())


func play() -> void:
	stop()
	var data = JSON.parse_string(FileAccess.get_file_as_string(export_path))
	if not data is Dictionary or data["units"]["time"] != "seconds":
		push_error("%s is not a Wavewright export in seconds" % export_path)
		return
	for candidate in data["levels"]:
		if level_id.is_empty() or candidate["id"] == level_id:
			level = candidate
			_wait_for_next_wave(0.0)
			set_physics_process(true)
			return
	push_error("%s has no level %s" % [export_path, level_id])


## Forgets the level, and the enemies that are still on the field.
func stop() -> void:
	level = {}
	_started = 0
	_spawning = []
	_alive = 0
	_clock = 0.0
	_due = INF
	set_physics_process(false)


func enemy_removed() -> void:
	# An enemy of an abandoned try may report after the next has begun.
	if _alive > 0:
		_alive -= 1


## For an enemy that the game adds itself, such as one from a split.
func enemy_added() -> void:
	_alive += 1


## Starts the next wave now, if the level allows that and its countdown is running. Returns the gold to pay for it.
func call_next_wave() -> float:
	if not level.get("can_call_early", false) or _started == 0 or _due == INF or _clock < _wait_from:
		return 0.0
	var skipped: float = max(_due - _clock, 0.0)
	_due -= skipped
	return skipped * level["early_bonus"]


func _physics_process(delta: float) -> void:
	_clock += delta
	# A handler may stop or restart the level, so each step looks afresh at what is due.
	while _start_due_wave() or _send_due_spawn():
		pass
	if _started == 0 or _alive > 0 or not _spawning.is_empty():
		return
	if _started == level["waves"].size():
		set_physics_process(false)
		level_finished.emit()
	elif _due == INF:
		_wait_for_next_wave(_clock)


func _wait_for_next_wave(from: float) -> void:
	if _started < level["waves"].size():
		_wait_from = from
		_due = from + level["waves"][_started]["delay"]


func _start_due_wave() -> bool:
	if _due >= _clock:
		return false
	var start := _due
	var spawns: Array = level["waves"][_started]["spawns"]
	_started += 1
	_due = INF
	var last_spawn := 0.0
	if not spawns.is_empty():
		last_spawn = spawns.back()["time"]
		_spawning.append({"number": _started, "start": start, "next": 0})
	match level.get("delay_from", "clear"):
		"last_spawn":
			_wait_for_next_wave(start + last_spawn)
		"first_spawn":
			_wait_for_next_wave(start)
	wave_started.emit(_started)
	return true


func _send_due_spawn() -> bool:
	for wave in _spawning:
		var spawns: Array = level["waves"][wave["number"] - 1]["spawns"]
		var spawn: Dictionary = spawns[wave["next"]]
		if wave["start"] + spawn["time"] < _clock:
			wave["next"] += 1
			if wave["next"] == spawns.size():
				_spawning.erase(wave)
			_alive += 1
			spawning_wave = wave["number"]
			spawn_requested.emit(spawn["enemy"], spawn["path"], spawn["hp"])
			return true
	return false
