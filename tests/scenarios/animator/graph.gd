extends "animator_scenario.gd"
## The blend in Rust against the engine's own graph. Twins get the same commands, and one of
## them always runs its tree.

const MAX_DEGREES := 1.0
## As a share of the hips' height.
const MAX_SHIFT := 0.005
const RIGS: Array[String] = [
	SAMPLE,
	VARIANTS + "mixamo.glb",
	VARIANTS + "unreal.glb",
	VARIANTS + "minimal.glb",
	VARIANTS + "centimetres.glb",
	VARIANTS + "split_jump.glb",
]
const COMMANDS: Array[Array] = [
	[&"set_speed", 0.0],
	[&"set_speed", 0.4],
	[&"set_speed", 1.9],
	[&"set_speed", 4.0],
	[&"set_ground_velocity", Vector3(1.2, 0, 0.7)],
	[&"set_ground_velocity", Vector3(-0.6, 0, -1.5)],
	[&"set_turn_rate", 3.0],
	[&"set_turn_rate", 0.0],
	[&"set_stance", &"crouched"],
	[&"set_stance", &"standing"],
	[&"attack", &"idle", true],
	[&"attack", &"run", false],
	[&"hit"],
	[&"jump"],
	[&"fall"],
	[&"land"],
	[&"back_to_moving"],
	[&"back_to_moving"],
	[&"die"],
	[&"revive"],
	[&"revive"],
	[&"revive"],
]

var _animators: Array[RustCharacterAnimator] = []
var _skeletons: Array[Skeleton3D] = []
var _random := RandomNumberGenerator.new()
var _calls := 0


func test_the_blend_gives_the_pose_of_the_tree() -> void:
	for rig in RIGS:
		_spawn_twins(rig)
		await _compare_under_random_commands(rig, 1200, func() -> void: pass)


func test_the_tree_takes_over_and_hands_back_at_any_moment() -> void:
	_spawn_twins(SAMPLE)
	var switch := func() -> void: animator.always_run_tree = _random.randf() < 0.6
	await _compare_under_random_commands("switching", 3000, switch)


func test_blend_shapes_play_without_the_tree() -> void:
	var faces: Array[MeshInstance3D] = []
	for runs_tree: bool in [true, false]:
		build()
		faces.append(_add_face())
		animator.always_run_tree = runs_tree
		add_child(body)
		_animators.append(animator)
	var weights: Array[float] = []
	var worst := 0.0
	for frame in 600:
		if frame % 20 == 0:
			var command: Array = COMMANDS[frame * 7 / 20 % COMMANDS.size()]
			for twin in _animators:
				twin.callv(command[0], command.slice(1))
		await frame_drawn
		weights.append(faces[1].get_blend_shape_value(0))
		worst = maxf(worst, absf(weights[-1] - faces[0].get_blend_shape_value(0)))
	check(weights.max() > 0.6 and weights.min() < 0.2, "the shape moves")
	check_between(worst, 0, 0.01, "weights apart")
	check_equal(faces[1].get_blend_shape_value(1), 0.5, "a shape that no clip has")
	var camera := Camera3D.new()
	camera.position.z = -100
	add_child(camera)
	animator.revive()
	await wait(3.0)
	var weight := faces[1].get_blend_shape_value(0)
	await frames(10)
	check_equal(faces[1].get_blend_shape_value(0), weight, "unseen, which the tree ignores")


func test_the_tree_sleeps_until_a_script_reads_it() -> void:
	spawn()
	animator.jump()
	await frames(10)
	check(animator.tree_root is AnimationNodeBlendTree, "the graph is there")
	var hand := at("left_hand")
	var playback: AnimationNodeStateMachinePlayback = animator.get("parameters/states/playback")
	check_equal(playback.get_current_node(), &"jump", "the state at the first look")
	check_near(at("left_hand").distance_to(hand), 0, 0.001, "the hand's move")
	await wait(5.0)
	animator.die()
	await wait(0.3)
	check_equal(playback.get_current_node(), &"death", "the state later")


func test_an_action_calls_from_its_first_key_to_its_last() -> void:
	build()
	var slash := own_clips().get_animation(&"slash")
	var track := slash.add_track(Animation.TYPE_METHOD)
	slash.track_set_path(track, ^"../..")
	for time: float in [0.0, 0.2, slash.length]:
		slash.track_insert_key(track, time, {"method": &"_count_call", "args": []})
	add_child(body)
	for attack in 2:
		await wait(0.5)
		animator.attack(&"slash", attack == 0)
		await wait(slash.length + 0.5)
	check_equal(_calls, 6, "calls")


func test_a_modifier_that_is_added_later_runs_in_every_frame() -> void:
	spawn()
	await frames(2)
	animator.active = false
	var modifier := SkeletonModifier3D.new()
	modifier.modification_processed.connect(_count_call)
	skeleton.add_child(modifier)
	await frames(10)
	check_between(_calls, 8, 11, "runs")


func test_an_internal_modifier_gets_all_the_time() -> void:
	build()
	var modifier := SkeletonModifier3D.new()
	modifier.modification_processed.connect(_count_call)
	skeleton.add_child(modifier, false, INTERNAL_MODE_BACK)
	add_child(body)
	animator.die()
	await wait(4.0)
	_calls = 0
	await frames(30)
	check_between(_calls, 29, 31, "runs under a pose that has stopped")


func test_the_tree_signals_the_start_and_the_end_of_an_action() -> void:
	spawn()
	var heard: Array[String] = []
	animator.animation_started.connect(func(clip: String) -> void: heard.append("+" + clip))
	animator.animation_finished.connect(func(clip: String) -> void: heard.append("-" + clip))
	await wait(1.0)
	heard.clear()
	animator.attack(&"slash", false)
	await wait(2.0)
	heard = heard.filter(func(event: String) -> bool: return "slash" in event)
	check_equal(heard.map(func(event: String) -> String: return event[0]), ["+", "-"], "signals")


func test_overlapping_attacks_leave_the_shared_graph_as_it_is() -> void:
	build(VARIANTS + "tall.glb")
	animator.always_run_tree = true
	add_child(body)
	var changes := record(animator.tree_root.tree_changed)
	for attack in 4:
		animator.attack(&"slash", false)
		await wait(0.1)
	check_equal(changes.size(), 0, "rebuilds of every tree")


func test_a_replaced_graph_is_reported_and_the_clips_play_on() -> void:
	spawn()
	animator.always_run_tree = true
	await frames(3)
	animator.tree_root = AnimationNodeBlendTree.new()
	animator.set_speed(WALK_SPEED)
	check_between(await reach_of("left_foot", 1.0), 0.2, 2.0, "the stride")
	check_one_warning(["tree_root", "replaced"])


func test_the_whole_pose_comes_back_after_something_else_has_had_the_model() -> void:
	_spawn_twins(SAMPLE)
	await frames(3)
	for twin in _animators:
		twin.active = false
	await frames(2)
	for bone in skeleton.get_bone_count():
		_skeletons[0].reset_bone_pose(bone)
		_skeletons[1].reset_bone_pose(bone)
	for twin in _animators:
		twin.active = true
	await _compare_under_random_commands("active again", 5, func() -> void: pass)


func _add_face() -> MeshInstance3D:
	var face := MeshInstance3D.new()
	var mesh := ArrayMesh.new()
	mesh.add_blend_shape(&"Blink")
	mesh.add_blend_shape(&"Nose")
	face.mesh = mesh
	face.set_blend_shape_value(0, 0.25)
	face.set_blend_shape_value(1, 0.5)
	model.add_child(face, true)
	var clips := own_clips()
	for clip_name: StringName in [&"idle", &"walk", &"run", &"hit"]:
		var clip := clips.get_animation(clip_name)
		var track := clip.add_track(Animation.TYPE_BLEND_SHAPE)
		clip.track_set_path(track, ^"MeshInstance3D:Blink")
		for key in 3:
			clip.blend_shape_track_insert_key(track, key * clip.length / 2.0, key % 2)
	return face


func _count_call() -> void:
	_calls += 1


func _spawn_twins(rig: String) -> void:
	for child in get_children():
		child.free()
	_animators.clear()
	_skeletons.clear()
	for runs_tree: bool in [true, false]:
		build(rig)
		animator.always_run_tree = runs_tree
		add_child(body)
		_animators.append(animator)
		_skeletons.append(skeleton)


func _compare_under_random_commands(what: String, frame_count: int, also: Callable) -> void:
	_random.seed = hash(what)
	var hips := skeleton.get_bone_global_pose(skeleton.find_bone(report("bones")["hips"]))
	var worst_turn := 0.0
	var worst_shift := 0.0
	for frame in frame_count:
		if _random.randf() < 0.1:
			var command: Array = COMMANDS[_random.randi() % COMMANDS.size()]
			for twin in _animators:
				twin.callv(command[0], command.slice(1))
			also.call()
		await frame_drawn
		for bone in _skeletons[0].get_bone_count():
			var wanted := _skeletons[0].get_bone_global_pose(bone)
			var got := _skeletons[1].get_bone_global_pose(bone)
			var turn := got.basis.get_rotation_quaternion().angle_to(
				wanted.basis.get_rotation_quaternion()
			)
			worst_turn = maxf(worst_turn, rad_to_deg(turn))
			worst_shift = maxf(worst_shift, got.origin.distance_to(wanted.origin))
	check_between(worst_turn, 0, MAX_DEGREES, "degrees apart, " + what)
	check_between(worst_shift / hips.origin.length(), 0, MAX_SHIFT, "shift, " + what)
