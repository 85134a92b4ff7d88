extends KitScenario
## Parts that come and go during a game, and signal handlers that call back.


func test_reviving_the_controller_restores_its_health() -> void:
	add_ground()
	add_hero()
	await wait(0.1)
	health.damage(500.0, null)
	player.revive()
	check_equal([health.health, health.is_dead()], [100.0, false], "after a death by damage")
	check(health.damage(30.0, null), "it can be hurt again")
	player.die()
	player.revive()
	check_equal(health.health, 70.0, "after a death that took no health")


func test_health_that_is_added_later_still_alarms() -> void:
	add_level()
	add_enemy()
	add_hero(Vector3(0, 0, -9))
	enemy.get_node("Health").free()
	enemy.add_child(RustCharacterHealth.new())
	RustCharacterHealth.of(enemy).damage(1.0, player)
	check_equal([perception.is_alarmed(), perception.get_last_source()], [true, player], "alarm")


func test_an_enemy_that_loses_its_brain_comes_to_rest() -> void:
	add_level()
	add_enemy()
	add_hero(Vector3(0, 0, 1))
	await wait_until(func() -> bool: return health.health < 100.0, 3.0)
	brain.free()
	await wait(3.0)
	check_equal(health.health, 85.0, "the hero's health")


func test_an_enemy_that_enters_the_tree_again_goes_on_with_its_chase() -> void:
	add_level()
	add_enemy()
	await wait(0.2)
	perception.notice(Vector3(9, 0, 0), 1.0, null)
	await wait(0.6)
	remove_child(enemy)
	add_child(enemy)
	await reaches(&"alert")
	check_near(enemy.position.x, 9.0, 0.5, "where it searches")


func test_a_state_may_take_its_character_out_of_the_tree() -> void:
	add_level()
	add_enemy()
	var source := "func _can_start() -> bool:\n\tcharacter.get_parent().remove_child(character)\n"
	brain.add_child(attach(RustCharacterBrainState.new(), source + "\treturn true"))
	await wait(0.3)
	check(not enemy.is_inside_tree(), "it has left")
	enemy.free()


func test_a_cast_started_during_a_change_of_item_belongs_to_the_new_one() -> void:
	add_ground()
	add_hero()
	await wait(0.1)
	health.damage(60.0, null)
	await wait(0.5)
	equipment.select(STIM)
	equipment.use_item()
	var casts := record(equipment.cast_started)
	var endings := record(equipment.cast_ended)
	equipment.cast_ended.connect(equipment.use_item.unbind(2), CONNECT_ONE_SHOT)
	equipment.select(SCANNER)
	check_equal(endings, [["Healing", false]], "the cast that ended")
	check_equal(casts[0][0], equipment.get_held_item().cast_label, "the one that started")


func test_hands_are_free_once_the_last_item_is_gone() -> void:
	add_level()
	add_enemy(Vector3.ZERO, false)
	equipment = enemy.get_node("Equipment")
	await wait(0.1)
	equipment.use_item()
	equipment.get_held_item().queue_free()
	await wait(1.5)
	check(not equipment.is_using_item(), "nothing is in use")


func test_the_controller_attacks_again_once_its_equipment_is_gone() -> void:
	add_ground()
	add_hero(Vector3.ZERO, false)
	var actions := record(player.action_started)
	await wait(0.2)
	equipment.free()
	await tap(&"attack")
	check_equal(actions.size(), 1, "attacks")


func test_footsteps_that_move_to_another_character_leave_the_first() -> void:
	add_level()
	add_enemy(Vector3(15, 0, 0), false)
	var wearer := enemy
	add_enemy(Vector3(0, 0, 1.5), false)
	perception.target_group = &"no one"
	add_hero()
	player.get_node("Footsteps").reparent(wearer)
	player.move_direction = Vector3.LEFT
	await wait(1.5)
	check_equal(perception.awareness, 0.0, "awareness")
