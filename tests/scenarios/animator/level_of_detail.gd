extends "animator_scenario.gd"
## What posing may skip, and what it may not. A twin in the same place is posed in every frame.

const FAR_AHEAD := Vector3(0, 0, -60)
const FAR_BEHIND := Vector3(0, 0, 60)
const SPAWNS := 10_000
const BATCH := 100

var _camera: Camera3D
var _twin: RustCharacterAnimator
var _twin_skeleton: Skeleton3D


func test_it_is_posed_as_often_as_it_shows() -> void:
	_spawn_twins(Vector3.ZERO)
	var cases := {
		Vector3(0, 0, -12): [60, 60],
		Vector3(0, 0, 8): [60, 60],
		FAR_AHEAD: [11, 30],
		_just_out_of_view(): [11, 30],
		FAR_BEHIND: [0, 0],
	}
	for place: Vector3 in cases:
		body.position = place
		check_between(await _poses_in_a_second(), cases[place][0], cases[place][1], str(place))


func test_every_lens_and_viewport_counts() -> void:
	_spawn_twins(FAR_AHEAD)
	_camera.fov = 10
	check_equal(await _poses_in_a_second(), 60, "zoomed")
	_camera.set_orthogonal(12, 0.1, 200)
	check_equal(await _poses_in_a_second(), 60, "orthographic")
	_camera.rotate_y(PI)
	check_equal(await _poses_in_a_second(), 0, "looking away")
	var viewport := SubViewport.new()
	var second := Camera3D.new()
	second.position = FAR_AHEAD + Vector3(0, 1, 5)
	viewport.add_child(second)
	add_child(viewport)
	check_equal(await _poses_in_a_second(), 60, "in a second viewport")
	viewport.own_world_3d = true
	check_equal(await _poses_in_a_second(), 0, "which shows another world")
	_camera.free()
	check_equal(await _poses_in_a_second(), 60, "with no camera in its world")


func test_it_is_right_in_the_frame_of_a_cut() -> void:
	_spawn_twins(FAR_BEHIND)
	for cut: String in ["physics", "process", "timer", "tween", "teleport"]:
		_camera.rotation.y = 0
		body.position = FAR_BEHIND
		await wait(0.7)
		check(_degrees_from_twin() > 5, "left behind while unseen")
		if cut == "physics":
			await get_tree().physics_frame
		elif cut == "timer":
			await get_tree().create_timer(0.05).timeout
		elif cut == "tween":
			await create_tween().tween_interval(0.05).finished
		if cut == "teleport":
			body.position = FAR_AHEAD
		else:
			_camera.rotation.y = PI
		# Nothing is posed between the end of one frame and this signal of the next.
		await get_tree().process_frame
		if cut == "physics":
			await frame_drawn
		check_between(_degrees_from_twin(), 0, 0.1, "after a cut by " + cut)


func test_the_skin_is_updated_in_the_frame_of_a_late_cut() -> void:
	_spawn_twins(FAR_BEHIND)
	var updates: Array[int] = []
	skeleton.skeleton_updated.connect(func() -> void: updates.append(Engine.get_process_frames()))
	var turn := func() -> void: _camera.rotation.y = PI
	var cuts: Array[Callable] = [
		turn,
		func() -> void: create_tween().tween_callback(turn),
		func() -> void: get_tree().create_timer(0).timeout.connect(turn, CONNECT_DEFERRED),
		func() -> void: _camera.queue_free(),
	]
	for cut in cuts:
		_camera.rotation.y = 0
		await wait(0.3)
		updates.clear()
		var frame := Engine.get_process_frames()
		cut.call()
		await frames(1)
		check(frame in updates, "updated in the frame of cut %d" % cuts.find(cut))


func test_a_corpse_that_is_frozen_unseen_lies_down() -> void:
	_spawn_twins(FAR_BEHIND)
	animator.die()
	_twin.die()
	await wait(3.0)
	animator.active = false
	await frames(2)
	check_between(_degrees_from_twin(), 0, 0.1, "degrees from the twin")


func test_processing_and_duplicating_leave_it_as_it_was() -> void:
	_spawn_twins(FAR_BEHIND)
	for on: bool in [true, false, true]:
		await frames(5)
		animator.set_process(on)
	body.duplicate().free()
	await wait(3.0)
	check_equal(await _poses_in_a_second(), 0, "poses while unseen")
	_camera.rotation.y = PI
	await get_tree().process_frame
	check_between(_degrees_from_twin(), 0, 0.1, "degrees from the twin")


func test_it_keeps_up_with_all_that_happens_unseen() -> void:
	_spawn_twins(FAR_BEHIND)
	var holder := Node3D.new()
	add_child(holder)
	var happenings: Array[Callable] = [
		func(it: RustCharacterAnimator) -> void: it.set_ground_velocity(Vector3(1, 0, 2)),
		func(it: RustCharacterAnimator) -> void: it.set_turn_rate(3.0),
		func(it: RustCharacterAnimator) -> void: it.set_stance(&"crouched"),
		func(it: RustCharacterAnimator) -> void: it.hit_from(Vector3.LEFT),
		func(it: RustCharacterAnimator) -> void: it.jump(),
		func(it: RustCharacterAnimator) -> void: it.back_to_moving(),
		func(it: RustCharacterAnimator) -> void: it.get_parent().reparent(holder),
		func(it: RustCharacterAnimator) -> void: it.process_mode = PROCESS_MODE_DISABLED,
		func(it: RustCharacterAnimator) -> void: it.process_mode = PROCESS_MODE_INHERIT,
		func(it: RustCharacterAnimator) -> void: it.die(),
	]
	for happening in happenings:
		_camera.rotation.y = 0
		await wait(0.3)
		await get_tree().physics_frame
		[animator, _twin].map(happening)
		await wait(0.15)
		_camera.rotation.y = PI
		await get_tree().process_frame
		check_between(_degrees_from_twin(), 0, 0.5, "after %d" % happenings.find(happening))


func test_an_unseen_animator_answers_to_scripts() -> void:
	_spawn_twins(FAR_BEHIND)
	await wait(0.3)
	animator.lod_enabled = false
	await frames(1)
	check_between(_degrees_from_twin(), 0, 0.1, "with level of detail turned off")
	animator.lod_enabled = true
	await wait(0.3)
	body.scale *= 0.5
	await frames(3)
	check_near(report("speeds")["walk"], WALK_SPEED / 2.0, 0.02, "the walk at half the size")
	body.scale *= 2.0
	await wait(0.3)
	var heard := {"steps": 0, "mixes": 0}
	animator.footstep.connect(func(..._all: Array) -> void: heard["steps"] += 1)
	await wait(2.0)
	check_between(heard["steps"], 3, 8, "steps")
	animator.mixer_applied.connect(func() -> void: heard["mixes"] += 1)
	await frames(40)
	check_between(heard["mixes"], 8, 42, "runs of the tree")
	build()
	animator.set_script(load("res://fixtures/counting_animator.gd"))
	body.position = FAR_BEHIND
	add_child(body)
	await frames(50)
	check_between(animator.get("frames"), 49, 50, "calls of a script's _process")


func test_a_model_that_is_swapped_unseen_is_posed_when_it_shows() -> void:
	_spawn_twins(FAR_BEHIND)
	await wait(0.3)
	model.free()
	model = instance_of(VARIANTS + "mixamo.glb")
	body.add_child(model)
	await wait(0.3)
	check_equal(await _poses_in_a_second(), 0, "poses while unseen")
	body.position = Vector3(0, 0, -5)
	check_equal(await _poses_in_a_second(), 60, "poses in view")


func test_it_is_right_when_the_game_pauses() -> void:
	_spawn_twins(FAR_BEHIND)
	await wait(0.7)
	get_tree().paused = true
	check_between(_degrees_from_twin(), 0, 0.1, "paused")


func test_the_socket_of_an_unseen_attacker_is_right() -> void:
	_spawn_twins(FAR_BEHIND)
	var sockets: Array[BoneAttachment3D] = []
	for bones: Skeleton3D in [skeleton, _twin_skeleton]:
		sockets.append(BoneAttachment3D.new())
		sockets[-1].bone_name = report("bones")["right_hand"]
		bones.add_child(sockets[-1])
	await wait(0.7)
	await get_tree().physics_frame
	animator.attack(&"slash", true)
	_twin.attack(&"slash", true)
	var worst := 0.0
	while animator.is_attacking():
		worst = maxf(worst, sockets[0].global_position.distance_to(sockets[1].global_position))
		await get_tree().physics_frame
	check_between(worst, 0, 0.001, "metres from the twin's socket")


func test_a_hurtbox_on_a_bone_keeps_an_unseen_character_posed() -> void:
	_spawn_twins(FAR_BEHIND)
	var socket := BoneAttachment3D.new()
	socket.add_child(MeshInstance3D.new())
	skeleton.add_child(socket)
	socket.bone_name = "Head"
	check_equal(await _poses_in_a_second(), 0, "poses with only a hat")
	var hurtbox := Area3D.new()
	socket.add_child(hurtbox)
	animator.die()
	await wait(3.0)
	check_between(hurtbox.global_position.y, 0.0, 0.4, "its height on a corpse")
	hurtbox.free()
	animator.revive()
	check_equal(await _poses_in_a_second(), 0, "poses once it is gone")


func test_a_whole_crowd_wakes_in_one_frame_while_half_of_it_is_freed() -> void:
	_spawn_twins(FAR_BEHIND)
	var crowd: Array[Node3D] = []
	var skeletons: Array[Skeleton3D] = []
	for index in 400:
		spawn()
		body.position = FAR_BEHIND
		animator.die()
		crowd.append(body)
		skeletons.append(skeleton)
	await wait(3.0)
	_camera.rotate_y(PI)
	for index in range(0, crowd.size(), 2):
		crowd[index].queue_free()
	await frame_drawn
	for index in range(1, crowd.size(), 2):
		var head := skeletons[index].get_bone_global_pose(skeletons[index].find_bone("Head"))
		check_between(head.origin.y, 0.0, 0.4, "the head of a corpse")


func test_a_change_of_clips_never_shows_the_rest_pose() -> void:
	_spawn_twins(FAR_AHEAD)
	animator.die()
	await wait(3.0)
	for change in 10:
		animator.active = change < 8
		animator.clip_names = {"hit": ["slash", "punch"][change % 2]}
		for frame in 3:
			await frame_drawn
			check_between(at("head").y, 0.0, 0.4, "the head, after change %d" % change)


func test_unseen_feet_make_the_same_steps() -> void:
	_spawn_twins(FAR_BEHIND)
	var steps := {animator: [], _twin: []}
	for walker: RustCharacterAnimator in steps:
		walker.footstep.connect(
			func(foot: StringName, place: Vector3, _ground: Object) -> void:
				steps[walker].append([Engine.get_physics_frames(), foot, place])
		)
	await wait(4.0)
	check_between(steps[_twin].size(), 6, 16, "steps")
	check_equal(steps[animator], steps[_twin], "the unseen steps")


func test_ik_is_only_for_those_near_a_camera() -> void:
	_spawn_twins(FAR_AHEAD)
	animator.look_ik = true
	animator.look_at_point(Vector3(500, 1.6, 0))
	var least := INF
	for frame in 60:
		await frame_drawn
		least = minf(least, _degrees_from_twin()) if frame > 40 else INF
	check_between(least, 0, 0.1, "far")
	body.position = Vector3(0, 0, -5)
	await wait(1.0)
	check_between(_degrees_from_twin(), 10, 90, "near")


func test_nothing_grows_with_spawning_and_freeing() -> void:
	_spawn_twins(Vector3.ZERO)
	var counts: Array[Vector2] = []
	for batch in roundi(float(SPAWNS) / BATCH):
		var crowd := Node3D.new()
		crowd.position = FAR_BEHIND
		add_child(crowd)
		for index in BATCH:
			build()
			animator.always_run_tree = index == 0
			crowd.add_child(body)
		await frames(2)
		crowd.free()
		await frames(2)
		var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
		counts.append(Vector2(objects, OS.get_static_memory_usage()))
	var growth := counts[-1] - counts[5]
	check_equal(growth.x, 0.0, "objects")
	check_between(growth.y / SPAWNS, -INF, 4, "bytes for each spawn")


func _spawn_twins(place: Vector3) -> void:
	_camera = Camera3D.new()
	add_child(_camera)
	for has_lod: bool in [false, true]:
		build()
		body.position = place
		animator.lod_enabled = has_lod
		animator.set_speed(WALK_SPEED)
		add_child(body)
		if not has_lod:
			_twin = animator
			_twin_skeleton = skeleton


func _just_out_of_view() -> Vector3:
	var edge := _camera.project_position(Vector2(0, get_viewport().size.y / 2.0), 15.0)
	return edge + edge.normalized().rotated(Vector3.UP, PI / 2.0) * 6.0


func _poses_in_a_second() -> int:
	var bones := skeleton
	var thigh := bones.find_bone(report("bones")["left_thigh"])
	await frames(2)
	var poses := 0
	for frame in 60:
		var before := bones.get_bone_pose_rotation(thigh)
		await frame_drawn
		poses += int(bones.get_bone_pose_rotation(thigh) != before)
	return poses


func _degrees_from_twin() -> float:
	var bones := skeleton
	var worst := 0.0
	for bone in bones.get_bone_count():
		var wanted := _twin_skeleton.get_bone_pose_rotation(bone)
		var gap := wanted.inverse() * bones.get_bone_pose_rotation(bone)
		worst = maxf(worst, 2.0 * asin(minf(Vector3(gap.x, gap.y, gap.z).length(), 1.0)))
	return rad_to_deg(worst)
