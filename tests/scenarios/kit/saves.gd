extends KitScenario
## `save_state` and `load_state` of health, equipment and brains.


func test_a_cast_goes_on_in_another_character() -> void:
	add_ground()
	add_hero()
	await wait(0.2)
	equipment.use_item()
	health.damage(70.0, null)
	await wait(0.5)
	equipment.select(STIM)
	equipment.use_item()
	await wait(1.0)
	var saved := [health.save_state(), equipment.save_state()]
	player.free()
	add_hero()
	var casts := record(equipment.cast_started)
	check_equal([health.load_state(saved[0]), equipment.load_state(saved[1])], [OK, OK], "loads")
	check_equal([health.health, casts], [30.0, [["Healing", 1.5]]], "at once")
	await wait(0.55)
	var items := equipment.get_items()
	check_equal([health.health, items[STIM].ammo, items[RIFLE].ammo], [80.0, 2, 23], "after it")


func test_a_loaded_enemy_takes_up_the_chase_and_knows_its_post() -> void:
	add_level()
	add_enemy()
	var bell := Node3D.new()
	add_child(bell)
	await wait(0.2)
	RustCharacterPerception.make_noise(Vector3(8, 0, 0), 20.0, bell)
	await wait(1.2)
	var saved := [enemy.save_state(), brain.save_state()]
	enemy.free()
	add_enemy(Vector3(-9, 0, 9))
	check_equal([enemy.load_state(saved[0]), brain.load_state(saved[1])], [OK, OK], "loads")
	check_equal([brain.get_state_name(), perception.get_last_source()], [&"chasing", bell], "mind")
	await reaches(&"alert")
	check_near(enemy.position.x, 8.0, 0.5, "where it searches")
	check(await wait_until(func() -> bool: return enemy.position.length() < 0.5, 14.0), "its post")


func test_a_brain_loads_before_it_enters_the_tree() -> void:
	add_level()
	add_enemy()
	perception.notice(Vector3(8, 0, 0), 0.5, null)
	var copy: Node = load(KIT % "enemy").instantiate()
	check_equal(copy.get_node("Brain").load_state(brain.save_state()), OK, "the load")
	add_child(copy)
	check_equal(copy.get_node("Perception").awareness, 0.5, "awareness")


func test_bad_bytes_change_nothing() -> void:
	add_level()
	add_enemy()
	add_hero(Vector3(0, 0, -9))
	await wait(0.2)
	for node: Node in [health, equipment, brain]:
		var good: PackedByteArray = node.save_state()
		check_equal(node.load_state(good.slice(1)), ERR_INVALID_DATA, "cut short")
		check_one_warning(["not loaded", "damaged"])
		check_equal(node.load_state(player.save_state()), ERR_INVALID_DATA, "a controller's")
		check_one_warning(["another kind"])
		check_equal(node.save_state(), good, "unchanged")
	var saved := equipment.save_state()
	equipment.use_item()
	equipment.get_node("Stim").free()
	check_equal(equipment.load_state(saved), ERR_DOES_NOT_EXIST, "an item is gone")
	check_one_warning(["Stim"])
	check_equal(equipment.get_held_item().ammo, 23, "unchanged")
