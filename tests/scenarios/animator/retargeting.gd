extends "animator_scenario.gd"
## Clips of one rig on another, and the built-in set.

const BODIES: Array[String] = ["t_pose", "tall", "stout", "twist_bones", "fingers"]
const LIMBS := [
	["UpperArm", "LowerArm"], ["LowerArm", "Hand"], ["UpperLeg", "LowerLeg"], ["LowerLeg", "Foot"]
]


func test_limbs_point_as_the_source_s_do() -> void:
	for source: String in ["mixamo", "unreal", "facing_back", "t_pose", "meaningless"]:
		var wanted := await _limbs_through_moves(VARIANTS + source + ".glb", [])
		for target: String in ["t_pose", "tall", "twist_bones", "fingers", "z_up", "bare"]:
			var found := await _limbs_through_moves(VARIANTS + target + ".glb", [source])
			var worst := 0.0
			for index in wanted.size():
				worst = maxf(worst, wanted[index].angle_to(found[index]))
			check_between(rad_to_deg(worst), 0, 5, "degrees from %s on %s" % [source, target])


func test_a_clip_that_fits_is_left_as_it_is() -> void:
	var poses := []
	for sources: Array in [[], ["bare_clips"]]:
		await _spawn_with(VARIANTS + ("bare.glb" if sources else "bare_clips.glb"), sources)
		animator.attack(&"slash", false)
		await frames(20)
		poses.append([joint("RightHand"), joint("LeftFoot")])
		body.free()
	for index in 2:
		check(poses[0][index].is_equal_approx(poses[1][index]), "%s" % [poses])


func test_any_body_has_every_move_with_no_clips() -> void:
	for file in BODIES:
		await _spawn_with(VARIANTS + file + ".glb", [], false)
		var clips: Dictionary = report("clips")
		var roles := ["idle", "run_left", "sprint", "crouch_walk_back", "attack", "dodge", "death"]
		for role: String in roles:
			check_equal(clips.get(role), "built-in/" + role, file)
		check_near(at("LeftFoot").y, 0.09, 0.01, file + " ankle")
		for role: String in ["walk", "run", "sprint"]:
			var slide := await slide_at(Vector3.BACK * report("speeds")[role])
			check_between(slide, 0, 0.04, "%s %s" % [file, role])
		check_between(await slide_at(Vector3.RIGHT * 2.0), 0, 0.1, file + " sideways")
		animator.die()
		await wait(2.5)
		check_between(at("Hips").y, 0.2 if file == "stout" else 0.08, 0.3, file + " lying")
		body.free()


func test_hands_stay_out_of_a_wide_body() -> void:
	await _spawn_with(VARIANTS + "stout.glb", [])
	animator.set_speed(1.0)
	var mesh: MeshInstance3D = skeleton.get_node("Body")
	var belly := 0.0
	for point: Vector3 in mesh.mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]:
		if absf(point.y - at("Hips").y) < 0.03 and absf(point.x) < 0.45:
			belly = maxf(belly, point.x)
	for frame in 90:
		await frame_drawn
		var wrist := (at("LeftHand") - at("Hips")).slide(Vector3.UP)
		check_between(wrist.length(), belly, 1.0, "the wrist from the hips")


func test_fingers_relax_and_make_a_fist() -> void:
	await _spawn_with(VARIANTS + "fingers.glb", [])
	var curl := func() -> float:
		var first := at("RightMiddleIntermediate") - at("RightMiddleProximal")
		return rad_to_deg(first.angle_to(at("RightMiddleProximal") - at("RightHand")))
	check_between(curl.call(), 10, 30, "at ease")
	var tip := at("RightMiddleDistal") - at("RightMiddleProximal")
	check(tip.x > 0.0 and tip.y < 0.0, "they curl toward the thigh")
	animator.attack(&"attack", false)
	await wait(0.25)
	check_between(curl.call(), 65, 90, "in a punch")


func test_twist_bones_share_a_wrist_s_roll() -> void:
	await _spawn_with(VARIANTS + "twist_bones.glb", [])
	check_equal(report("bones")["LeftLowerArm"], "lowerarm_l", "the forearm")
	animator.attack(&"punch", false)
	await wait(0.25)
	var bone := skeleton.find_bone("lowerarm_twist_01_l")
	var rest := skeleton.get_bone_rest(bone).basis.get_rotation_quaternion()
	check_between(rad_to_deg(rest.angle_to(skeleton.get_bone_pose_rotation(bone))), 15, 35, "roll")


func test_a_source_comes_before_the_built_in_set_and_plays_by_name() -> void:
	await _spawn_with(VARIANTS + "tall.glb", ["minimal", "prefixed"])
	check_equal(report("clips")["idle"], "minimal/idle", "idle")
	check_equal(report("clips")["walk"], "prefixed/CharacterArmature|Walking", "walk")
	check_equal(report("clips")["sprint"], "built-in/sprint", "sprint")
	for clip: StringName in [&"gadget_scan", &"PUNCH", &"dodge_left"]:
		animator.attack(clip, false)
		check_between(await reach_of("left_hand", 0.3), 0.02, 1.5, clip)
		await wait(1.5)


func test_a_nameless_clip_goes_by_its_file() -> void:
	var source := instance_of(VARIANTS + "mixamo.glb")
	var clips: AnimationPlayer = source.get_node("AnimationPlayer")
	var library := AnimationLibrary.new()
	library.add_animation(&"mixamo_com", clips.get_animation(&"slash"))
	clips.remove_animation_library(&"")
	clips.add_animation_library(&"", library)
	var scene := PackedScene.new()
	scene.pack(source)
	source.free()
	scene.resource_path = "res://Sword And Shield Slash.fbx"
	build(VARIANTS + "tall.glb")
	animator.clip_sources = [null, scene]
	add_child(body)
	check_equal(report("clips")["attack"], "Sword And Shield Slash/mixamo_com", "attack")
	animator.attack(&"Sword And Shield Slash", false)
	check_between(await reach_of("right_hand", 0.4), 0.5, 2.0, "the swing")


func test_a_library_on_godot_s_profile_plays_on_any_rig() -> void:
	var profile := SkeletonProfileHumanoid.new()
	var clip := Animation.new()
	var bends := {"Left": 0.0, "Right": PI / 2}
	for side: String in bends:
		for part: String in ["UpperArm", "LowerArm", "UpperLeg", "LowerLeg"]:
			var rest := profile.get_reference_pose(profile.find_bone(side + part)).basis
			var bend: float = bends[side] if part == "LowerArm" else 0.0
			var track := clip.add_track(Animation.TYPE_ROTATION_3D)
			clip.track_set_path(track, "%GeneralSkeleton:" + side + part)
			clip.track_insert_key(track, 0, Quaternion(rest * Basis(Vector3.RIGHT, bend)))
	var library := AnimationLibrary.new()
	library.add_animation(&"Signal", clip)
	for file: String in ["bare", "unreal", "mixamo"]:
		build(VARIANTS + file + ".glb")
		animator.clip_sources = [library]
		add_child(body)
		animator.attack(&"Signal", false)
		await wait(0.5)
		for side: Array in [["Left", Vector3.RIGHT], ["Right", Vector3.BACK]]:
			var forearm := at(side[0] + "LowerArm").direction_to(at(side[0] + "Hand"))
			check_between(forearm.angle_to(side[1]), 0, 0.05, "%s %s" % [file, side[0]])
		check_near(at("LeftFoot").y, 0.09, 0.02, file + " ankle")
		body.free()


func test_a_library_for_another_rest_pose_is_reported_and_never_shown() -> void:
	for is_own: bool in [true, false]:
		build(VARIANTS + "twist_bones.glb")
		var library := _library_of("unreal").duplicate_deep(Resource.DEEP_DUPLICATE_ALL)
		for clip_name: StringName in library.get_animation_list():
			var clip: Animation = library.get_animation(clip_name)
			var track := clip.find_track("Armature/Skeleton3D:thigh_l", Animation.TYPE_ROTATION_3D)
			for key in clip.track_get_key_count(track):
				var turn: Quaternion = clip.track_get_key_value(track, key)
				clip.track_set_key_value(track, key, Quaternion(Vector3.BACK, PI) * turn)
		if is_own:
			model.add_child(AnimationPlayer.new(), true)
			player.add_animation_library(&"", library)
		else:
			animator.clip_sources = [library]
		add_child(body)
		animator.attack(&"rifle_fire", false)
		await frames(8)
		check_one_warning(["another rest pose", "clip_sources"])
		check_equal(report("clips")["idle"], "built-in/idle", "idle")
		check_near(at("LeftFoot").y, 0.09, 0.02, "the ankle")
		body.free()


func test_borrowing_can_be_turned_off_for_all_roles_or_one() -> void:
	build(VARIANTS + "minimal.glb")
	animator.clip_names = {"death": "", "dodge": ""}
	add_child(body)
	check_equal([report("clips").has("death"), report("clips").has("jump")], [false, true], "one")
	animator.attack(&"dodge", false)
	check_one_warning(["no clip", "dodge"])
	animator.use_built_in_clips = false
	check_equal(report("clips").keys(), ["idle", "run"], "all")
	animator.attack(&"slash", false)
	check_one_warning(['no clip for "attack"'])


func test_a_source_that_is_no_use_says_why() -> void:
	for case: Array in [
		[Curve.new(), "AnimationLibrary"], [load(VARIANTS + "bare.glb"), "no clips"]
	]:
		build()
		animator.clip_sources = [case[0]]
		add_child(body)
		await frames(2)
		check_one_warning(["clip_sources", case[1]])
		body.free()


func test_the_bone_map_can_be_corrected_by_the_profile_s_names() -> void:
	build(VARIANTS + "fingers.glb")
	animator.bone_names = {"LeftIndexProximal": "LeftHandRing1", "Neck": "Head", "hips": "Hips"}
	add_child(body)
	check_equal(report("bones")["LeftIndexProximal"], "LeftHandRing1", "a finger")
	check_equal(report("bones")["Neck"], "Head", "the neck")
	var profile := SkeletonProfileHumanoid.new()
	for role: String in report("bones"):
		check(role == role.to_lower() or profile.find_bone(role) >= 0, role)
	check_equal(report("bones").size(), 63, "roles")


func test_a_player_of_expressions_is_left_alone() -> void:
	for file: String in ["minimal", "tall"]:
		build(VARIANTS + file + ".glb")
		var faces := AnimationPlayer.new()
		faces.add_animation_library(&"", AnimationLibrary.new())
		faces.get_animation_library(&"").add_animation(&"blink", Animation.new())
		model.add_child(faces)
		model.move_child(faces, 0)
		add_child(body)
		check_equal(report("clips")["idle"], "idle" if file == "minimal" else "built-in/idle", file)
		check(faces.active, "the expressions still play")
		body.free()


func test_the_skeleton_under_a_retarget_modifier_is_not_the_one() -> void:
	build(VARIANTS + "bare.glb")
	var other := instance_of(VARIANTS + "twist_bones.glb")
	var inner: Skeleton3D = other.find_children("*", "Skeleton3D")[0]
	var modifier := RetargetModifier3D.new()
	modifier.add_child(inner.duplicate())
	other.free()
	skeleton.add_child(modifier)
	add_child(body)
	check_equal(report("bones")["left_foot"], "LeftFoot", "the foot")
	check_between(await slide_at(Vector3.BACK * WALK_SPEED), 0, 0.04, "slide")


func test_a_stated_speed_follows_the_importer_s_scale() -> void:
	build()
	var walk := own_clips().get_animation(&"walk")
	walk.set_meta(&"speed_mps", WALK_SPEED / 1.5)
	walk.set_meta(&"speed_mps_height", skeleton.get_bone_global_rest(5).origin.y / 1.5)
	add_child(body)
	check_near(report("speeds")["walk"], WALK_SPEED, 0.001, "walk")


func _spawn_with(path: String, sources: Array, keeps_clips := true) -> void:
	build(path)
	if model.has_node("AnimationPlayer") and (sources or not keeps_clips):
		player.free()
	animator.clip_sources = sources.map(
		func(file: String) -> Resource: return load(VARIANTS + file + ".glb")
	)
	add_child(body)
	await frames(2)


func _library_of(file: String) -> AnimationLibrary:
	var source := instance_of(VARIANTS + file + ".glb")
	var library: AnimationLibrary = source.get_node("AnimationPlayer").get_animation_library(&"")
	source.free()
	return library


## In the character's own frame.
func _limbs_through_moves(path: String, sources: Array) -> Array[Vector3]:
	await _spawn_with(path, sources)
	var forward: Vector3 = report("forward")
	var bones: Dictionary = report("bones")
	var found: Array[Vector3] = []
	for clip: StringName in [&"walk", &"run", &"slash", &"crouch_walk"]:
		animator.attack(clip, false)
		await frames(8)
		for moment in 4:
			await frames(5)
			for side: String in ["Left", "Right"]:
				for limb: Array in LIMBS:
					var ends := limb.map(
						func(part: String) -> Vector3: return _at(bones[side + part])
					)
					found.append(
						(ends[1] - ends[0]).rotated(Vector3.UP, -atan2(forward.x, forward.z))
					)
		await frames(50)
	body.free()
	return found


func _at(bone: String) -> Vector3:
	return skeleton.to_global(skeleton.get_bone_global_pose(skeleton.find_bone(bone)).origin)
