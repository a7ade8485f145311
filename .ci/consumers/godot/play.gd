# Plays an export with the spawner, as spawns.py describes. $EARLY is its argument.
extends SceneTree

const LIFETIME := 300
const LAST_WAVE := 30

var spawner = load("res://wave_spawner.gd").new()
var removals := []
var frame := 0
var is_retry := false
var is_finished := false


func _init() -> void:
	spawner.connect("spawn_requested", self, "on_spawn")
	spawner.connect("level_finished", self, "on_finish")
	spawner.play()
	while removals.size() < 3:
		spawner._physics_process(1.0 / 60.0)
	removals = []
	is_retry = true
	spawner.play()
	spawner.enemy_removed()
	while not is_finished and frame < 1000000 and spawner.spawning_wave <= LAST_WAVE:
		spawner._physics_process(1.0 / 60.0)
		frame += 1
		while not removals.empty() and removals.front() <= frame:
			removals.pop_front()
			spawner.enemy_removed()
		var bonus: float = spawner.call_next_wave() if OS.get_environment("EARLY") == "early" else 0.0
		if bonus > 0.0:
			print("called %d %d" % [frame, round(bonus)])
	spawner.free()
	quit()


func on_spawn(enemy: String, path: String, hp: float) -> void:
	if is_retry:
		var given := "%.3f (%s)" % [spawner.spawning_hp_factor, spawner.spawning_status]
		print("spawn %d %d %s %s %d %s" % [frame, spawner.spawning_wave, enemy, path, hp, given])
	removals.append(frame + LIFETIME)


func on_finish() -> void:
	print("finished %d" % frame)
	is_finished = true
