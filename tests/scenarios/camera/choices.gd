extends CharacterScenario
## Each choice in the inspector has a constant for scripts.


func test_each_choice_has_a_constant() -> void:
	make_player()
	for case: Array in [
		[rig, "mode", "MODE_"],
		[player, "input_device", "INPUT_DEVICE_"],
		[player, "movement_plane", "MOVEMENT_PLANE_"],
		[player, "attack_footwork", "FOOTWORK_"],
	]:
		var node: Node = case[0]
		var is_it := func(property: Dictionary) -> bool: return property.name == case[1]
		var choices: PackedStringArray = (
			node.get_property_list().filter(is_it)[0].hint_string.split(",")
		)
		for index in choices.size():
			var constant: String = (
				case[2] + choices[index].get_slice(":", 0).to_snake_case().to_upper()
			)
			var exists := ClassDB.class_has_integer_constant(node.get_class(), constant)
			check(
				exists and ClassDB.class_get_integer_constant(node.get_class(), constant) == index,
				"%s is %d" % [constant, index]
			)
	player.free()


func test_an_unknown_device_is_refused() -> void:
	await spawn_player()
	player.input_device = RustCharacterController.INPUT_DEVICE_GAMEPAD_1
	player.input_device = 9
	check_one_warning(["input_device", "Gamepad4"])
	check_equal(player.input_device, RustCharacterController.INPUT_DEVICE_GAMEPAD_1, "the device")
