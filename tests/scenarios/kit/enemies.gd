extends KitScenario
## Perception, brains and navigation.

const WALL := AABB(Vector3(-4, 0, 2.5), Vector3(8, 3, 0.5))
const COWARD := """
var calls := []
func _can_start() -> bool: return RustCharacterHealth.of(character).health < 30.0
func _start() -> void:
	calls.append("start")
	character.get_node("Navigator").move_to(Vector3(0, 0, -6))
func _tick(_delta: float) -> bool: return RustCharacterHealth.of(character).health < 30.0
func _stop() -> void: calls.append("stop")
"""


func test_crouching_behind_an_enemy_goes_unnoticed_and_walking_does_not() -> void:
	add_level()
	add_enemy()
	add_hero(Vector3(-3, 0, -1.2))
	var steps := record(animator.footstep)
	var changes := record(perception.awareness_changed)
	player.crouch_held = true
	player.move_direction = Vector3.RIGHT
	await wait(3.2)
	check(steps.size() > 4 and player.position.x > 0.8, "it crept past")
	check_equal(changes, [], "awareness while creeping")
	player.crouch_held = false
	player.move_direction = Vector3.LEFT
	check(await reaches(&"chasing", 2.0), "walking is heard")


func test_gunfire_is_heard_within_its_loudness() -> void:
	add_level()
	add_enemy(Vector3(0, 0, 12))
	var far := perception
	add_enemy()
	add_hero(Vector3(0, 0, -9))
	player.crouch_held = true
	player.facing = Vector3.FORWARD
	var alarms := record(perception.alarmed)
	await wait(0.5)
	equipment.use_item()
	check(await reaches(&"chasing", 0.3), "it gives chase")
	check(alarms.size() == 1 and alarms[0][1] == player, "the source is the shooter")
	check_equal(far.awareness, 0.0, "out of earshot")


func test_walls_block_sight_and_low_cover_hides_a_croucher() -> void:
	add_level([WALL, AABB(Vector3(9, 0, 4), Vector3(4, 1.1, 0.5))])
	add_enemy()
	add_hero(Vector3(0, 0, 5))
	await wait(2.0)
	check_equal(perception.awareness, 0.0, "behind a wall")
	player.crouch_held = true
	player.teleport(Vector3(11, 0, 5))
	await wait(0.3)
	add_enemy(Vector3(11, 0, 0))
	await wait(2.0)
	check_equal(perception.awareness, 0.0, "crouched behind low cover")
	player.crouch_held = false
	check(await reaches(&"chasing", 1.5), "standing behind it")


func test_it_paths_round_a_wall_and_lands_a_hit() -> void:
	add_level([WALL])
	add_enemy()
	add_hero(Vector3(0, 0, 5))
	var hits := record(health.damaged)
	await wait(0.2)
	RustCharacterPerception.make_noise(player.position, 20.0, player)
	var rounds_the_end := func() -> bool: return absf(enemy.position.x) > 4.2
	check(await wait_until(rounds_the_end, 4.0), "it goes round the wall's end")
	check(await wait_until(func() -> bool: return not hits.is_empty(), 5.0), "it lands a hit")
	check_equal(hits, [[15.0, enemy]], "the hit")
	check_equal(brain.get_state_name(), &"attacking", "its state")


func test_it_turns_its_head_and_then_calms_down() -> void:
	add_level()
	add_enemy()
	enemy.get_node("Animator").lod_enabled = false
	var skeleton: Skeleton3D = enemy.find_child("Skeleton3D")
	await wait(0.2)
	perception.notice(Vector3(5, 0, 2), 0.5, null)
	await wait(0.6)
	var head := skeleton.get_bone_global_pose(skeleton.find_bone("Head"))
	check_equal(brain.get_state_name(), &"alert", "its state")
	check(head.basis.z.x > 0.8 and enemy.facing.z > 0.99, "the head turns before the body")
	check(await reaches(&"idle", 4.0), "it calms down")


func test_it_searches_the_last_known_place_and_goes_home() -> void:
	add_level()
	add_enemy()
	var changes := record(brain.state_changed)
	await wait(0.2)
	check_equal(RustCharacterPerception.make_noise(Vector3(6, 0, 0), 20.0, null), 1, "hearers")
	await reaches(&"alert")
	check_near(enemy.position.x, 6.0, 0.5, "where it searches")
	await reaches(&"idle")
	await wait(6.0)
	check_equal(
		changes.map(func(pair: Array) -> String: return pair[1]),
		["chasing", "alert", "idle"],
		"states"
	)
	check(enemy.position.length() < 0.5 and enemy.facing.z > 0.99, "back at its post")


func test_it_patrols_and_ignores_its_allies() -> void:
	add_level()
	var ally := add_enemy(Vector3(-2, 0, 0))
	add_enemy()
	brain.patrol = [Vector3(4, 0, 0), Vector3(4, 0, 4)]
	var stops := []
	navigator.arrived.connect(func() -> void: stops.append(enemy.position.snappedf(2.0)))
	await wait(16.0)
	check_equal(stops.slice(0, 3), [Vector3(4, 0, 0), Vector3(4, 0, 4), Vector3.ZERO], "stops")
	check_equal(RustCharacterPerception.make_noise(enemy.position, 20.0, ally), 0, "hearers")


func test_a_scripted_character_arrives_or_says_that_it_cannot() -> void:
	add_level([WALL])
	add_enemy(Vector3.ZERO, false)
	var arrivals := record(navigator.arrived)
	var refusals := record(navigator.failed)
	var has_stopped := func() -> bool: return not navigator.is_moving()
	enemy.sprint_held = true
	navigator.move_to(Vector3(0, 0, 6))
	await wait_until(has_stopped, 10.0)
	check(enemy.position.distance_to(Vector3(0, 0, 6)) < 0.4, "it is there")
	navigator.move_to(Vector3(0, 0, 30))
	await wait_until(has_stopped, 10.0)
	add_box(Vector3(-20, 0, 16), Vector3(20, 3, 17))
	navigator.move_to(Vector3(0, 0, 6))
	await wait_until(has_stopped, 10.0)
	check_equal([arrivals.size(), refusals], [1, [[&"unreachable"], [&"stuck"]]], "signals")


func test_two_who_meet_head_on_pass_without_touching() -> void:
	add_level()
	var other := add_enemy(Vector3(0, 0, 4), false)
	navigator.move_to(Vector3(0, 0, -4))
	add_enemy(Vector3(0, 0, -4), false)
	navigator.move_to(Vector3(0, 0, 4))
	var nearest := INF
	for frame in 480:
		await frames(1)
		nearest = minf(nearest, enemy.position.distance_to(other.position))
	check_between(nearest, 0.65, 1.6, "the gap")
	check(enemy.position.z > 3.5 and other.position.z < -3.5, "both arrive")


func test_no_navigation_mesh_gives_one_warning() -> void:
	add_ground()
	for index in 3:
		add_enemy(Vector3(index * 2, 0, 0))
	add_hero(Vector3(2, 0, 5))
	check(await wait_until(func() -> bool: return health.health < 100.0, 6.0), "they still attack")
	check_one_warning(["no navigation mesh", "NavigationRegion3D"])


func test_a_state_written_in_gdscript_takes_over_and_hands_back() -> void:
	add_level()
	add_enemy()
	var state := attach(RustCharacterBrainState.new(), COWARD)
	state.name = "RunningAway"
	brain.add_child(state)
	RustCharacterHealth.of(enemy).damage(40.0, null)
	check(await reaches(&"running_away", 0.3), "it takes over")
	await wait(6.0)
	check_near(enemy.position.z, -6.0, 0.5, "where it fled")
	RustCharacterHealth.of(enemy).heal(40.0)
	check(await reaches(&"idle", 0.3), "it hands back")
	check_equal(state.calls, ["start", "stop"], "hooks")


func test_it_dies_and_revives_and_leaves_the_dead_alone() -> void:
	add_level()
	add_enemy()
	add_hero(Vector3(0, 0, 4))
	await reaches(&"chasing")
	RustCharacterHealth.of(enemy).damage(100.0, player)
	check(await reaches(&"dead", 0.3), "dead")
	await wait(0.2)
	check_equal(RustCharacterPerception.make_noise(enemy.position, 20.0, player), 0, "hearers")
	RustCharacterHealth.of(enemy).revive()
	check(await wait_until(health.is_dead, 15.0), "it fights on, and wins")
	check(await reaches(&"idle"), "it leaves the body")


func test_one_who_is_killed_outright_raises_no_alarm() -> void:
	add_level()
	add_enemy()
	add_hero(Vector3(0, 0, -5))
	var alarms := record(perception.alarmed)
	await wait(0.2)
	RustCharacterHealth.of(enemy).damage(100.0, player)
	check_equal(RustCharacterPerception.make_noise(player.position, 20.0, player), 0, "hearers")
	check_equal(alarms, [], "alarms")


func test_a_rifleman_hits_a_target_that_crouches() -> void:
	add_level()
	add_enemy()
	enemy.get_node("Equipment/Unarmed").free()
	enemy.get_node("Equipment").add_child(load(KIT % "rifle").instantiate())
	brain.attack_range = 8.0
	add_hero(Vector3(0, 0, 4))
	health.max_health = 1000.0
	var hits := record(health.damaged)
	await wait_until(func() -> bool: return not hits.is_empty(), 3.0)
	player.crouch_held = true
	await wait(0.4)
	hits.clear()
	await wait(1.0)
	check_between(hits.size(), 8, 10, "hits in a second")


func test_a_sprint_that_is_vetoed_is_as_quiet_as_a_walk() -> void:
	add_level()
	add_enemy()
	add_hero(Vector3(-2, 0, -6))
	var veto := attach(RustCharacterAbility.new(), "func _vetoes_sprint() -> bool: return true")
	player.add_child(veto)
	player.sprint_held = true
	player.move_direction = Vector3.RIGHT
	await wait(1.0)
	check_equal(perception.awareness, 0.0, "awareness of a walk")
	veto.free()
	await wait(0.8)
	check(perception.awareness > 0.0, "a sprint is heard")


func test_nothing_is_noticed_while_paused() -> void:
	add_level()
	add_enemy()
	add_hero(Vector3(0, 0, 4))
	get_tree().paused = true
	await wait(1.0)
	check_equal(perception.awareness, 0.0, "awareness")
	get_tree().paused = false
	check(await reaches(&"chasing", 1.0), "it goes on afterwards")


func test_anything_may_be_freed_at_any_moment() -> void:
	add_level()
	for part: String in [".", "Health", "Equipment", "Equipment/Rifle", "Animator", "Model"]:
		for seconds: float in [0.3, 1.0, 1.5]:
			add_enemy()
			add_hero(Vector3(0, 0, 2.5))
			RustCharacterHealth.of(enemy).team = health.team
			equipment.trigger_held = true
			await wait(seconds)
			player.get_node(part).free()
			await wait(0.2)
			enemy.get_node("Equipment/Unarmed").free()
			await wait(0.2)
			for body: Variant in [enemy, player]:
				if is_instance_valid(body):
					body.free()
	check_equal(RustCharacterPerception.make_noise(Vector3.ZERO, 1e9, null), 0, "hearers left")


func test_a_part_with_no_character_warns_once() -> void:
	for part: String in ["Brain", "Perception", "Navigator", "Equipment", "Melee", "Footsteps"]:
		add_child(ClassDB.instantiate("RustCharacter" + part))
		await wait(0.3)
		check_one_warning([part, "RustCharacterController"])
