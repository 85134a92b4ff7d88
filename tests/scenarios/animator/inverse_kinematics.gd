extends "animator_scenario.gd"
## Feet on uneven ground, and the gaze.

const SOLE_TOLERANCE := 0.02


func test_soles_rest_on_a_slope_whichever_way_it_faces() -> void:
	var ramp := BoxShape3D.new()
	ramp.size = Vector3(10, 1, 10)
	var tilt := Basis(Vector3.RIGHT, deg_to_rad(25))
	add_solid(ramp, Transform3D(tilt, tilt.y * -0.5))
	for file: String in [SAMPLE, VARIANTS + "mixamo.glb", VARIANTS + "facing_back.glb"]:
		spawn(file)
		await frames(1)
		var on_the_flat := _foot_joints()
		animator.foot_ik = true
		# A capsule stands this far above a slope.
		body.position.y = 0.03
		for quarter in 4:
			body.rotation.y = quarter * TAU / 4
			await wait(0.7)
			var now := _foot_joints()
			for index in now.size():
				var gap := now[index].dot(tilt.y) - on_the_flat[index].y
				check_near(gap, 0, SOLE_TOLERANCE, "%s, quarter %d" % [file.get_file(), quarter])
		body.free()


func test_each_sole_finds_its_own_step_and_the_hips_come_down() -> void:
	add_box(Vector3(0, -1, -2), Vector3(2, 0, 2))
	add_box(Vector3(-2, -1, -2), Vector3(0, -0.2, 2))
	spawn()
	await frames(1)
	var on_the_flat := _foot_joints()
	var hips := at("hips").y
	animator.foot_ik = true
	await wait(0.7)
	var now := _foot_joints()
	for index in now.size():
		var tread := 0.0 if now[index].x > 0 else -0.2
		check_near(now[index].y - on_the_flat[index].y, tread, SOLE_TOLERANCE, "sole")
	check_near(hips - at("hips").y, 0.2, 0.03, "lowered hips")
	animator.foot_ik = false
	await wait(1.0)
	check_near(at("hips").y, hips, 0.02, "hips with it off again")


func test_a_foot_over_a_drop_stays_level() -> void:
	add_box(Vector3(0, -1, -2), Vector3(2, 0, 2))
	spawn()
	await frames(1)
	var foot := at("right_foot")
	animator.foot_ik = true
	await wait(0.7)
	check_near(at("right_foot").y, foot.y, 0.005, "foot")


func test_the_head_points_at_a_target_within_its_limits() -> void:
	for file: String in [SAMPLE, VARIANTS + "unreal.glb", VARIANTS + "facing_back.glb"]:
		spawn(file)
		body.rotation.y = 2.0
		var forward: Vector3 = body.basis * report("forward")
		var target := Node3D.new()
		add_child(target)
		animator.look_ik = true
		animator.look_target = target
		for degrees: Vector2 in [Vector2(0, 0), Vector2(60, 30), Vector2(-70, -35)]:
			var direction := forward.rotated(forward.cross(Vector3.UP), deg_to_rad(degrees.y))
			target.position = at("head") + direction.rotated(Vector3.UP, deg_to_rad(degrees.x)) * 2
			await wait(1.0)
			var error := _gaze().angle_to(target.position - at("head"))
			check_between(rad_to_deg(error), 0, 2, "%s at %s" % [file.get_file(), degrees])
		body.free()


func test_the_gaze_stops_at_its_limit_and_returns_when_the_target_is_freed() -> void:
	spawn()
	animator.look_ik = true
	animator.look_at_point(Vector3(2, 1.6, -5))
	await wait(1.0)
	check_near(_gaze().angle_to(Vector3.BACK), animator.look_yaw_limit, 0.03, "at the limit")
	var target := Node3D.new()
	add_child(target)
	animator.look_target = target
	await wait(0.5)
	target.free()
	await wait(1.0)
	check_equal(animator.look_target, null, "target")
	check_between(rad_to_deg(_gaze().angle_to(Vector3.BACK)), 0, 12, "ahead again")


## Both ankles and toes, in world space.
func _foot_joints() -> Array[Vector3]:
	var joints: Array[Vector3] = []
	for role: String in ["left_foot", "right_foot"]:
		var ankle := skeleton.find_bone(report("bones")[role])
		for bone: int in [ankle, skeleton.get_bone_children(ankle)[0]]:
			joints.append(skeleton.to_global(skeleton.get_bone_global_pose(bone).origin))
	return joints


## The way the face points, which in the rest pose is straight ahead.
func _gaze() -> Vector3:
	var rest := skeleton.get_bone_global_rest(skeleton.find_bone(report("bones")["head"]))
	var forward: Vector3 = model.global_basis * report("forward")
	return joint("head").basis * (skeleton.global_basis * rest.basis).inverse() * forward
