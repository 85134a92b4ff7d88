extends KitScenario
## Health, the hotbar and the four items.

const TORCH := """
var finished := []
func _use() -> void: request_cast(0.5, "Lighting")
func _cast_finished(label: String) -> void: finished.append(label)
"""


func test_health_flinches_dodges_heals_and_dies() -> void:
	add_ground()
	add_hero()
	var changes := record(health.health_changed)
	var deaths := record(health.died)
	await wait(0.2)
	check(health.damage(30.0, null) and player.get_state_name() == &"flinch", "a flinch")
	check_equal(health.heal(50.0), 30.0, "healed")
	player.dodge()
	await wait_until(player.is_invulnerable, 0.5)
	check(not health.damage(30.0, null), "a dodge is not hurt")
	await wait(1.0)
	check(not health.damage(NAN, null), "NaN does nothing")
	check_one_warning(["NaN"])
	check(health.damage(500.0, null) and not health.damage(1.0, null), "only the living are hurt")
	check_equal(
		[player.get_state_name(), deaths.size(), health.heal(5.0)], [&"dead", 1, 0.0], "death"
	)
	check_equal(changes, [[70.0, 100.0], [100.0, 100.0], [0.0, 100.0]], "signals")


func test_a_swing_hurts_each_target_once_inside_its_window() -> void:
	add_ground()
	add_box(Vector3(-2, 0, -0.2), Vector3(-0.45, 2, 2))
	add_hero()
	var targets := []
	for at: Vector3 in [
		Vector3(0, 0, 1), Vector3(0.8, 0, 0.8), Vector3(0, 0, -1), Vector3(-0.8, 0, 0.8)
	]:
		var body := add_solid(capsule(0.2), Transform3D(Basis.IDENTITY, at + Vector3.UP))
		body.collision_layer = 4
		body.add_child(RustCharacterHealth.new())
		targets.append(RustCharacterHealth.of(body))
	var left := func() -> Array: return targets.map(func(one: Node) -> float: return one.health)
	await wait(0.2)
	equipment.select(UNARMED)
	equipment.use_item()
	await wait(0.2)
	check_equal(left.call(), [100.0, 100.0, 100.0, 100.0], "before the window")
	await wait(1.0)
	check_equal(left.call(), [85.0, 85.0, 100.0, 100.0], "ahead, beside, behind and past a wall")
	equipment.use_item()
	await wait(0.1)
	player.take_hit()
	await wait(1.0)
	check_equal(targets[0].health, 85.0, "after an interrupted swing")


func test_a_swing_hurts_a_csg_shape() -> void:
	add_ground()
	add_hero()
	var crate := CSGBox3D.new()
	crate.size = Vector3(1, 4, 0.5)
	crate.position.z = 1.0
	crate.use_collision = true
	crate.add_child(RustCharacterHealth.new())
	add_child(crate)
	await wait(0.2)
	equipment.select(UNARMED)
	equipment.use_item()
	await wait(1.0)
	check_equal(RustCharacterHealth.of(crate).health, 85.0, "its health")


func test_shots_start_inside_a_character_of_any_size() -> void:
	add_ground()
	for height: float in [0.9, 1.8, 3.6]:
		var body := add_body(Vector3.ZERO, capsule(0.3, height))
		equipment = RustCharacterEquipment.new()
		body.add_child(equipment)
		await wait(0.1)
		check_near(equipment.get_aim_origin().y, height * 2.0 / 3.0, 0.01, "the chest's height")


func test_the_player_fires_reloads_and_changes_item_by_input() -> void:
	add_level()
	add_hero(Vector3.ZERO, false)
	var target := RustCharacterHealth.of(add_enemy(Vector3(0, 0, 6), false))
	target.max_health = 1000.0
	var actions := record(player.action_started)
	await wait(0.2)
	var rifle := equipment.get_held_item()
	await tap(&"attack", 1.05)
	check_equal([rifle.ammo, rifle.spare_ammo], [14, 120], "after a burst")
	check_near(target.health, 880.0, 0.01, "the target's health")
	await tap_key(KEY_R)
	await wait(1.5)
	check_equal([rifle.ammo, rifle.spare_ammo], [24, 110], "after a reload")
	await tap_key(KEY_3)
	check_equal(equipment.get_held_item().title, "Healing stim", "slot 3")
	await tap_key(KEY_TAB)
	check_equal(equipment.get_held_item().title, "Unarmed", "the next item")
	check(not rifle.visible and not model.find_child("Sword").is_visible_in_tree(), "put away")
	check_equal(actions, [], "the controller's own attacks")


func test_a_hit_cancels_a_cast_and_keeps_the_stim() -> void:
	add_ground()
	add_hero()
	var endings := record(equipment.cast_ended)
	await wait(0.2)
	equipment.select(STIM)
	var stim := equipment.get_held_item()
	check(not equipment.use_item(), "no use at full health")
	health.damage(60.0, null)
	await wait(0.5)
	for interrupt: Callable in [health.damage.bind(5.0, null), player.take_hit, player.dodge]:
		check(equipment.use_item(), "the cast starts")
		await wait(1.0)
		interrupt.call()
		await wait(1.0)
	check_equal([stim.ammo, health.health], [3, 35.0], "after three cancelled casts")
	equipment.use_item()
	await wait(1.6)
	check_equal([stim.ammo, health.health], [2, 85.0], "after a finished one")
	check_equal(
		endings.map(func(end: Array) -> bool: return end[1]), [false, false, false, true], "ends"
	)


func test_the_scanner_roots_locks_and_reveals_what_is_near() -> void:
	add_ground()
	add_hero()
	var relics := []
	for distance: float in [10.0, 25.0]:
		var relic := attach(Node3D.new(), "func reveal() -> void: show()")
		relic.position.x = distance
		relic.hide()
		relic.add_to_group(&"collectables")
		add_child(relic)
		relics.append(relic)
	await wait(0.2)
	equipment.select(SCANNER)
	equipment.use_item()
	await frames(2)
	player.move_direction = AHEAD
	await wait(1.0)
	check(player.position.length() < 0.01 and not equipment.select(RIFLE), "rooted and locked")
	check(not relics[0].visible, "nothing before the cast ends")
	await wait(0.6)
	check(relics[0].visible and not relics[1].visible, "only the near one")
	check(player.position.z > 0.5 and equipment.select(RIFLE), "free again")


func test_firing_holds_a_sprint_to_a_walk() -> void:
	add_ground()
	add_hero()
	player.move_direction = AHEAD
	player.sprint_held = true
	for fires: bool in [true, false]:
		equipment.trigger_held = fires
		await wait(0.5)
		var speed := (await measure_velocity(player)).length()
		check_near(speed, player.walk_speed if fires else player.run_speed, 0.05, "speed")


func test_an_item_written_in_gdscript_casts_and_may_be_freed() -> void:
	add_ground()
	add_hero()
	var torch := attach(RustCharacterItem.new(), TORCH)
	equipment.add_child(torch)
	var endings := record(equipment.cast_ended)
	check(equipment.select(4) and equipment.use_item(), "it is used")
	await wait(0.6)
	check_equal(torch.finished, ["Lighting"], "its hook")
	equipment.use_item()
	await tick_if_threaded()
	torch.free()
	await wait(0.6)
	check_equal(endings, [["Lighting", true], ["Lighting", false]], "its casts")
	check_equal(equipment.get_held_item().title, "Assault rifle", "what is held then")
