extends CharacterScenario
## What version 0.1.0 named and stored still works. Never change the files in `format_1/`.

const FOLDER := "res://scenarios/released/format_1/"
const KIT := "res://addons/rust_character/kit/"

var _expected: Dictionary = _json("expected")


func test_no_name_is_lost() -> void:
	var classes := _json("interface")
	for type: String in classes:
		var members: Dictionary = classes[type]
		var now := {}
		for method in ClassDB.class_get_method_list(type):
			now["methods " + method.name] = method.args.size() - method.default_args.size()
		for emitted in ClassDB.class_get_signal_list(type):
			now["signals " + emitted.name] = emitted.args.size()
		for constant in ClassDB.class_get_integer_constant_list(type):
			now["constants " + constant] = ClassDB.class_get_integer_constant(type, constant)
		for kind: String in ["methods", "signals", "constants"]:
			for member: String in members[kind]:
				check_equal(now.get(kind + " " + member), int(members[kind][member]), member)
		var properties := ClassDB.class_get_property_list(type).map(func(each): return each.name)
		for property: String in members["properties"]:
			check(property in properties, "%s.%s" % [type, property])


func test_snapshots() -> void:
	add_ground()
	await spawn_player()
	for moment: String in _expected["snapshots"]:
		var wanted: Dictionary = _expected["snapshots"][moment]
		check_equal(player.load_state(_bytes(moment)), OK, moment)
		for property: String in ["position", "velocity"]:
			var miss: float = player.get(property).distance_to(str_to_var(wanted[property]))
			check_between(miss, 0.0, 0.002, "%s %s" % [moment, property])
		check_equal(player.get_state_name(), wanted["state"], moment)
		check_equal(player.get_action_name(), wanted["action"], moment)
		check_near(player.get_speed_factor(), wanted["speed_factor"], 1e-6, moment)


func test_kit_saves() -> void:
	add_ground()
	var hero: Node3D = load(KIT + "player.tscn").instantiate()
	var enemy: Node3D = load(KIT + "enemy.tscn").instantiate()
	enemy.position = Vector3(30, 0, 30)
	add_child(hero)
	add_child(enemy)
	await frames(5)
	for part: Node in [
		hero.get_node("Health"), hero.get_node("Equipment"), enemy.get_node("Brain")
	]:
		check_equal(part.load_state(_bytes(part.name.to_lower())), OK, part.name)
	var found := {
		"ammo": float(hero.get_node("Equipment/Rifle").ammo),
		"brain": String(enemy.get_node("Brain").get_state_name()),
		"health": hero.get_node("Health").health,
		"held": String(hero.get_node("Equipment").get_held_item().name),
	}
	check_equal(found, _expected["kit"], "the kit")


func test_a_recording() -> void:
	add_ground()
	await spawn_player()
	var recorder := RustCharacterRecorder.new()
	recorder.recording = load(FOLDER + "recording.ron")
	player.add_child(recorder)
	recorder.play()
	await wait(4.0)
	var miss := player.position.distance_to(str_to_var(_expected["recording_ends_at"]))
	check_between(miss, 0.0, 0.05, "metres from where it ended")


func test_a_scene_a_preset_and_a_profile() -> void:
	add_ground()
	await spawn_player(Vector3.RIGHT * 3)
	check_equal(player.apply_preset(load(FOLDER + "preset.ron")), OK, "the preset")
	animator.profile = load(FOLDER + "profile.ron")
	var saved: RustCharacterController = load(FOLDER + "player.tscn").instantiate()
	add_child(saved)
	await frames(5)
	for body: RustCharacterController in [saved, player]:
		for setting: String in _expected["tuning"]:
			check_near(body.get(setting), _expected["tuning"][setting], 1e-6, setting)
		check_equal(body.get_node("Camera").distance, 6.5, "the camera's distance")
		check_equal(body.get_input_rule("air", "attack"), "switch", "the input rule")
		check(body.get_node("Animator").get_setup_report()["problems"].is_empty(), "no problems")
	check(saved.play_action(&"swing"), "the scene's action plays")


func _json(file: String) -> Dictionary:
	return JSON.parse_string(FileAccess.get_file_as_string(FOLDER + file + ".json"))


func _bytes(file: String) -> PackedByteArray:
	return FileAccess.get_file_as_bytes(FOLDER + file + ".bin")
