extends KitScenario
## Enemies that are fast, crowded, moved about, or freed by a handler.


func test_a_fast_navigator_keeps_to_a_walkway_and_stops_at_its_end() -> void:
	add_level(
		[AABB(Vector3(-15, 0, -1), Vector3(16, 3, 2)), AABB(Vector3(-1, 0, 0), Vector3(2, 3, 15))]
	)
	for speed: float in [6.0, 10.0]:
		add_enemy(Vector3(-14, 3, 0), false)
		enemy.run_speed = speed
		enemy.sprint_held = true
		var arrivals := record(navigator.arrived)
		navigator.move_to(Vector3(0, 3, 14))
		await wait(10.0)
		check_equal(arrivals.size(), 1, "arrivals at %d m/s" % speed)
		check_between(
			enemy.position.distance_to(Vector3(0, 3, 14)), 0, 0.45, "metres from the goal"
		)
		enemy.free()


func test_it_plans_again_when_it_is_moved_off_its_path() -> void:
	add_level(
		[AABB(Vector3(-6, 0, 2), Vector3(12, 3, 0.5)), AABB(Vector3(3, 0, 2), Vector3(0.5, 3, 6))]
	)
	add_enemy(Vector3(-5, 0, 0), false)
	var arrivals := record(navigator.arrived)
	navigator.move_to(Vector3(5, 0, 0))
	await wait(1.0)
	enemy.teleport(Vector3(0, 0, 4))
	await wait(25.0)
	check_equal(arrivals.size(), 1, "arrivals")


func test_a_crowd_passes_both_ways_through_a_door() -> void:
	add_level(
		[AABB(Vector3(0, 0, 1), Vector3(0.4, 3, 19)), AABB(Vector3(0, 0, -20), Vector3(0.4, 3, 19))]
	)
	for count: int in [4, 6, 10, 14]:
		var arrivals := []
		var crowd := []
		for index in count:
			var side := 1.0 if index % 2 else -1.0
			var lane := (index >> 1) * 1.5 - count / 3.0
			crowd.append(add_enemy(Vector3(side * 5, 0, lane), false))
			navigator.arrived.connect(arrivals.append.bind(index))
			navigator.move_to(Vector3(-side * 7, 0, lane))
		await wait(40.0)
		check_equal(arrivals.size(), count, "arrivals")
		crowd.map(func(body: Node) -> void: body.free())


func test_a_post_follows_a_teleport_a_pool_and_a_shift_of_the_origin() -> void:
	add_level()
	add_enemy()
	await wait(1.0)
	enemy.teleport(Vector3(10, 0, 0))
	await wait(4.0)
	check_near(enemy.position.x, 10, 0.1, "after a teleport")
	remove_child(enemy)
	enemy.position.x = -10
	add_child(enemy)
	await wait(4.0)
	check_near(enemy.position.x, -10, 0.1, "out of a pool")
	enemy.apply_knockback(Vector3.RIGHT * 8)
	await wait(0.5)
	position.x = 500
	await wait(10.0)
	check_near(enemy.position.x, -10, 0.5, "after a shift, away from its post")


func test_handlers_may_free_a_hit_s_source_and_a_shooter() -> void:
	add_ground()
	add_hero()
	await wait(0.5)
	var bullet := Node3D.new()
	add_child(bullet)
	health.health_changed.connect(bullet.free.unbind(2), CONNECT_ONE_SHOT)
	check(health.damage(10.0, bullet), "the hit lands")
	var id := player.get_instance_id()
	equipment.item_used.connect(func(_item: Node) -> void: instance_from_id(id).free())
	equipment.trigger_held = true
	await wait(1.0)
	check(not is_instance_id_valid(id), "the shooter is gone")


func test_a_repeated_bad_value_warns_once() -> void:
	add_ground()
	add_hero()
	for most: float in [-1.0, -2.0]:
		health.max_health = most
	check_one_warning(["max_health"])
	for attempt in 2:
		RustCharacterPerception.make_noise(Vector3.INF, 1.0, null)
	check_one_warning(["noise"])


func test_another_player_does_not_block_sight() -> void:
	add_level()
	add_enemy()
	add_hero(Vector3(0, 0, 5))
	var bystander: RustCharacterController = load(THIRD_PERSON).instantiate()
	bystander.player_controlled = false
	bystander.position.z = 2.5
	add_child(bystander)
	check(await wait_until(perception.sees_target, 0.5), "it sees the hero")
