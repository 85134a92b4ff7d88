extends "animator_scenario.gd"
## What users do to a character while the game runs.


class ScriptedAnimator:
	extends RustCharacterAnimator

	func _ready() -> void:
		set_speed(1.3)

	func _process(_delta: float) -> void:
		set_turn_rate(0)

	func _physics_process(_delta: float) -> void:
		set_stance(&"standing")


func test_a_script_can_extend_the_animator() -> void:
	build()
	animator.free()
	animator = ScriptedAnimator.new()
	body.add_child(animator)
	add_child(body)
	await _check_walks("with a script")


func test_it_is_posed_before_its_first_frame() -> void:
	build()
	var rest := skeleton.get_bone_pose_rotation(skeleton.find_bone("LeftUpperArm"))
	add_child(body)
	var posed := skeleton.get_bone_pose_rotation(skeleton.find_bone("LeftUpperArm"))
	check_between(posed.angle_to(rest), 0.1, PI, "arm")


func test_it_survives_removing_adding_and_reparenting() -> void:
	spawn()
	animator.set_speed(WALK_SPEED)
	await frames(5)
	remove_child(body)
	await frames(2)
	animator.hit_from(Vector3.RIGHT)
	add_child(body)
	await _check_walks("added again")
	var holder := Node3D.new()
	add_child(holder)
	body.reparent(holder)
	await _check_walks("reparented")
	model.name = "Renamed"
	await _check_walks("with its model renamed")


func test_a_duplicate_plays_by_itself() -> void:
	spawn()
	animator.foot_ik = true
	animator.attack(&"slash", false)
	await wait(0.3)
	var original := animator
	var node_count := body.find_children("*", "", true, false).size()
	body = body.duplicate()
	add_child(body)
	model = body.get_child(0)
	animator = body.get_child(1)
	original.die()
	await frames(2)
	check_between(await reach_of("right_hand", 0.5), 0, 0.05, "the copy's hand")
	animator.set_speed(WALK_SPEED)
	await _check_walks("the copy")
	check_between(at("head").y, 1.3, 1.8, "the copy's head")
	check_equal(body.find_children("*", "", true, false).size(), node_count, "nodes")


func test_the_model_can_be_freed_added_and_swapped() -> void:
	spawn()
	animator.set_speed(WALK_SPEED)
	animator.attack(&"slash", true)
	await frames(5)
	model.free()
	animator.hit()
	await wait(0.5)
	for file: String in ["mixamo.glb", "minimal.glb", "unreal.glb"]:
		if is_instance_valid(model):
			model.queue_free()
		model = instance_of(VARIANTS + file)
		body.add_child(model)
		await frames(2)
		await _check_walks(file)


func test_a_model_that_is_left_in_the_level_keeps_its_pose() -> void:
	spawn()
	animator.die()
	await wait(3.0)
	model.reparent(self)
	await frames(3)
	var head := skeleton.get_bone_global_pose(skeleton.find_bone("Head"))
	check_between(head.origin.y, 0.0, 0.4, "the head")


func test_anim_player_and_autoplay_do_not_get_in_the_way() -> void:
	build()
	player.autoplay = &"death"
	animator.anim_player = NodePath("../%s/AnimationPlayer" % model.name)
	add_child(body)
	animator.set_speed(WALK_SPEED)
	await wait(2.0)
	await _check_walks("with both set")
	check_between(at("head").y, 1.3, 1.8, "head")
	animator.free()
	check(player.active, "the model's player is its own again")


func test_handlers_can_call_anything_and_free_the_character() -> void:
	add_ground()
	spawn()
	animator.set_speed(RUN_SPEED)
	animator.mixer_applied.connect(func() -> void: animator.set_speed(RUN_SPEED))
	animator.footstep.connect(
		func(_foot: StringName, _place: Vector3, _collider: Object) -> void:
			animator.attack(&"crouch_idle", true)
			animator.upper_body_bone = &"Chest"
			animator.hit()
			check_equal(report("bones")["upper_body"], "Chest", "the report in a handler")
			body.queue_free()
	)
	check(await wait_until(func() -> bool: return not is_instance_valid(body), 2.0), "freed")


func test_a_model_is_prepared_ahead_and_leaves_nothing_behind() -> void:
	var orphans := Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)
	for file: String in [CharacterScenario.THIRD_PERSON, "res://variants/tall.glb"]:
		check(RustCharacterAnimator.prepare(load(file)), "a model in " + file)
	check_equal(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT), orphans, "orphans")
	check(not RustCharacterAnimator.prepare(null), "no model in nothing")
	check_one_warning(["prepare", "no model"])


func test_spawns_share_prepared_clips_and_leave_the_imported_ones_unchanged() -> void:
	build()
	var before := _imported_clips()
	add_child(body)
	var library := animator.get_animation_library(&"")
	for count in 100:
		spawn()
		animator.attack(&"roll", false)
	await frames(2)
	check_equal(animator.get_animation_library(&""), library, "the shared library")
	check(_imported_clips() == before, "the imported clips are unchanged")


func _imported_clips() -> PackedByteArray:
	var clips := Array(player.get_animation_list()).map(player.get_animation)
	return var_to_bytes_with_objects(clips)


func _check_walks(when: String) -> void:
	await wait(0.3)
	check_between(await reach_of("left_foot", 1.2), 0.3, 1.0, "swing of the foot " + when)
