extends "../genres/genre_scenario.gd"
## The sample project's abilities, on the platformer. It starts facing +Z.

const SAMPLES := "../godot_project/samples/abilities"


func test_stamina_runs_out_and_comes_back() -> void:
	await spawn("platformer", Vector3(0, 0, -35))
	var stamina := _add_ability("stamina")
	send_key(KEY_SHIFT, true)
	await wait(0.5)
	check_equal(stamina.get("share"), 1.0, "stamina while standing with sprint held")
	send_key(KEY_W, true)
	await wait(3.8)
	check_near(player.velocity.z, 6.5, 0.01, "the sprint")
	await wait(0.7)
	await tap_key(KEY_SPACE)
	check_near(player.velocity.z, 4.5 * 0.6, 0.01, "the trudge")
	check(player.is_on_floor(), "it cannot jump")
	send_key(KEY_SHIFT, false)
	await wait(3.0)
	check_near(player.velocity.z, 4.5, 0.01, "the walk once rested")
	send_key(KEY_W, false)
	await tap_key(KEY_SPACE)
	check_near(stamina.get("share"), 0.9, 0.001, "stamina after a jump")


func test_wall_jump_slides_kicks_and_keeps_the_air_jump() -> void:
	add_box(Vector3(-9, 0, 1), Vector3(9, 30, 2))
	await spawn("platformer", Vector3(0, 12, 0))
	_add_ability("wall_jump")
	var jumps := record(player.jumped)
	send_key(KEY_W, true)
	await wait(0.6)
	check_near((await measure_velocity(player)).y, -2.0, 0.05, "the slide")
	var start := player.position
	await hold_key(KEY_SPACE, 0.25)
	send_key(KEY_W, false)
	check(player.position.y > start.y + 1.3 and player.position.z < start.z - 1.0, "up and away")
	await wait(0.2)
	await tap_key(KEY_SPACE)
	check_equal(jumps.size(), 2, "jumps")


func test_wall_jump_lets_go_with_the_stick() -> void:
	add_box(Vector3(-9, 0, 1), Vector3(9, 30, 2))
	await spawn("platformer", Vector3(0, 12, 0))
	_add_ability("wall_jump")
	await hold_key(KEY_W, 0.8)
	await wait(0.3)
	check(player.velocity.y < -8.0, "it falls")


func test_stamina_is_saved() -> void:
	await spawn("platformer", Vector3(0, 0, -35))
	var stamina := _add_ability("stamina")
	send_key(KEY_SHIFT, true)
	await hold_key(KEY_W, 4.5)
	var saved := player.save_state()
	var share: float = stamina.get("share")
	await wait(3.0)
	var shown := record(Signal(stamina, &"changed"))
	player.load_state(saved)
	check_equal([stamina.get("is_exhausted"), shown], [true, [[share]]], "after the load")


func test_a_wall_jump_is_saved_in_flight() -> void:
	add_box(Vector3(-9, 0, 1), Vector3(9, 30, 2))
	await spawn("platformer", Vector3(0, 12, 0))
	_add_ability("wall_jump")
	send_key(KEY_W, true)
	await wait(0.6)
	await hold_key(KEY_SPACE, 0.05)
	var saved := player.save_state()
	await wait(0.3)
	var end := player.position
	player.load_state(saved)
	await wait(0.3)
	check_near(player.position.distance_to(end), 0.0, 0.001, "metres from the first flight's end")


func _add_ability(file: String) -> RustCharacterAbility:
	var folder := ProjectSettings.globalize_path("res://").path_join(SAMPLES).simplify_path()
	var ability: RustCharacterAbility = load(folder.path_join(file + ".gd")).new()
	ability.name = file
	player.add_child(ability)
	return ability
