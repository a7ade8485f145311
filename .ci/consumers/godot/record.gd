# Plays the game that recorders.py describes, in the folder $PLAY, and records it.
extends SceneTree

const LIFETIME := 330

var spawner = load("res://wave_spawner.gd").new()
var recorder = load("res://run_recorder.gd").new()
var enemies := []
var starts := []
var frame := 0
var is_finished := false


func _init() -> void:
	var play := OS.get_environment("PLAY")
	var file := File.new()
	file.open(play + "/script.json", File.READ)
	spawner.export_path = play + "/waves.json"
	recorder.folder = play + "/godot"
	spawner.connect("wave_started", self, "on_wave")
	spawner.connect("spawn_requested", self, "on_spawn")
	spawner.connect("level_finished", self, "on_finish")
	recorder.attach(spawner)
	for attempt in parse_json(file.get_as_text()):
		play_try(attempt)
	recorder._exit_tree()
	recorder.free()
	spawner.free()
	quit()


func play_try(attempt: Dictionary) -> void:
	print("try")
	enemies = []
	starts = [0]
	frame = 0
	is_finished = false
	var has_gun := false
	var is_armed := false
	spawner.plays_endlessly = attempt["is_endless"]
	spawner.play()
	while not is_finished:
		frame += 1
		spawner._physics_process(1.0 / 60.0)
		for step in attempt["steps"]:
			if step["wave"] == starts.size() - 1 and step["frame"] == frame - starts.back():
				act(step)
				has_gun = step.get("has_gun", has_gun)
				if step["do"] in ["lost", "left", "stop"]:
					return
		if spawner.level["building"] == "any_time" or frame == starts.back():
			is_armed = has_gun
		while not enemies.empty() and (is_armed or enemies.front()["leaks_at"] <= frame):
			var wave: int = enemies.pop_front()["wave"]
			spawner.enemy_removed()
			if not is_armed:
				print("leak %d" % wave)
				recorder.leaked(wave)
	recorder.won()


func act(step: Dictionary) -> void:
	if step["do"] == "call":
		print("called %f" % spawner.call_next_wave())
	elif step["do"] != "stop":
		var arguments := [step["id"]] if step.has("id") else []
		for place in step["places"]:
			arguments.append(Vector2(place[0], place[1]))
		recorder.callv(step["do"], arguments)


func on_wave(_number: int) -> void:
	starts.append(frame)


func on_spawn(_enemy: String, _path: String, hp: float) -> void:
	print("spawn %d %f" % [spawner.spawning_wave, hp])
	enemies.append({"wave": spawner.spawning_wave, "leaks_at": frame + LIFETIME})


func on_finish() -> void:
	is_finished = true
