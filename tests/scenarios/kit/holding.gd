extends KitScenario
## The rifle in the hands of different rigs.

const VARIANTS := "res://variants/%s.glb"
const TARGET := Vector3(1, 1.6, 7)


func test_the_barrel_stays_on_the_aim_point_while_strafing() -> void:
	add_ground()
	add_hero()
	await _check_aim("the sample")
	player.crouch_held = true
	await _check_aim("crouched")
	player.crouch_held = false
	equipment.trigger_held = true
	await _check_aim("firing")
	equipment.trigger_held = false
	animator.always_run_tree = true
	await _check_aim("under the engine's tree")


func test_a_left_handed_item_is_aimed_with_the_hands_changed() -> void:
	add_ground()
	add_hero()
	var rifle: RustCharacterItem = equipment.get_node("Rifle")
	rifle.left_handed = true
	rifle.hold_clip = &""
	equipment.select(1)
	equipment.select(0)
	await _check_aim("left-handed", 1.0, ["left", "right"])


func test_any_rig_holds_it_with_or_without_the_clip() -> void:
	add_ground()
	for variant: String in ["mixamo", "unreal", "meaningless", "z_up", "facing_back", "minimal"]:
		add_hero()
		await wait(0.1)
		model.free()
		model = load(VARIANTS % variant).instantiate()
		player.add_child(model)
		await _check_aim(variant)
		player.free()


func test_it_grows_with_the_model_and_is_put_down_at_its_own_size() -> void:
	add_ground()
	add_hero()
	var rifle := equipment.get_held_item()
	rifle.scale = Vector3.ONE * 0.9
	for size: float in [2.0, 1.0, 0.5]:
		model.scale = Vector3.ONE * size
		await _check_aim("at a scale of %s" % size, size)
		check_near(rifle.scale.x / size, 0.9, 0.03, "the rifle's share at a scale of %s" % size)
	rifle.reparent(self)
	await frames(2)
	check_near(rifle.scale.x, 0.9, 0.001, "its scale when dropped")


func test_a_scale_that_only_converts_units_leaves_it_as_it_is() -> void:
	add_ground()
	add_hero()
	await wait(0.1)
	model.free()
	model = load(VARIANTS % "centimetres").instantiate()
	model.find_child("Skeleton3D").get_parent().scale *= 100.0
	model.scale *= 0.01
	player.add_child(model)
	await _check_aim("in centimetres")
	check_near(equipment.get_held_item().scale.x, 1.0, 0.03, "the rifle's scale")


func test_it_follows_the_cursor() -> void:
	add_ground()
	add_hero(Vector3.ZERO, false)
	await wait(0.2)
	move_mouse(Vector2.ONE, rig.get_camera().unproject_position(Vector3(-3, 1.2, 1)))
	Input.action_press(&"move_forward")
	await wait(0.8)
	check_between(_degrees_off(rig.get_aim_point()), 0.0, 2.0, "degrees off")


func test_it_is_hidden_with_the_character_and_carried_with_no_animator() -> void:
	add_ground()
	add_hero(Vector3(5, 0, 0))
	var rifle := equipment.get_held_item()
	for is_shown: bool in [false, true]:
		player.visible = is_shown
		await frames(2)
		check_equal(rifle.visible, is_shown, "visible")
	animator.free()
	player.teleport(Vector3(-5, 0, 0))
	await frames(3)
	check_near(rifle.global_position.x, -5.0, 0.01, "where it is")


func test_an_unseen_enemy_leaves_no_rifle_at_the_origin() -> void:
	add_ground()
	add_box(Vector3(-5, -1, 195), Vector3(5, 0, 205))
	add_child(Camera3D.new())
	add_enemy(Vector3(0, 0, 200), false)
	await wait(0.5)
	enemy.get_node("Equipment/Unarmed").free()
	var rifle: Node3D = load(KIT % "rifle").instantiate()
	enemy.get_node("Equipment").add_child(rifle)
	await wait(0.2)
	check(not rifle.visible, "it is hidden until the enemy is first posed")
	enemy.teleport(Vector3(0, 0, -8))
	await wait(0.2)
	check(rifle.visible and rifle.position.distance_to(enemy.position) < 2.0, "in view")


func _check_aim(title: String, size := 1.0, hands := ["right", "left"]) -> void:
	animator.lod_enabled = false
	equipment.aim_at(TARGET)
	var worst := Vector3.ZERO
	for frame in 150:
		player.aim_direction = TARGET - player.position
		player.move_direction = Vector3.RIGHT if frame < 75 else Vector3.LEFT
		player.sprint_held = frame % 75 > 40
		await frames(1)
		if frame > 25:
			worst = worst.max(
				Vector3(_degrees_off(TARGET), _gap(hands[0], "."), _gap(hands[1], "Grip"))
			)
	check_between(worst.x, 0.0, 2.0, title + ": degrees off")
	check_between(worst.y / size, 0.0, 0.1, title + ": the wrist from the handle")
	check_between(worst.z / size, 0.0, 0.1, title + ": the off wrist from the grip")


func _degrees_off(point: Vector3) -> float:
	var muzzle: Node3D = equipment.get_node("Rifle/Muzzle")
	return rad_to_deg((point - muzzle.global_position).angle_to(-muzzle.global_basis.z))


func _gap(side: String, part: String) -> float:
	var skeleton: Skeleton3D = model.find_children("*", "Skeleton3D")[0]
	var hand := skeleton.find_bone(animator.get_setup_report()["bones"][side + "_hand"])
	var wrist := skeleton.get_global_transform_interpolated() * skeleton.get_bone_global_pose(hand)
	return wrist.origin.distance_to(equipment.get_node("Rifle").get_node(part).global_position)
