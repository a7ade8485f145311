extends SceneTree


func _init() -> void:
	var file := File.new()
	file.open("res://waves.json", File.READ)
	for wave in JSON.parse(file.get_as_text()).result.levels[0].waves:
		for spawn in wave.spawns:
			print("spawn %d %d %s %s %d" % [wave.number, round(spawn.time * 60), spawn.enemy, spawn.path, spawn.hp])
	quit()
