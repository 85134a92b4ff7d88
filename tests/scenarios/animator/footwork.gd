extends "animator_scenario.gd"
## Feet through starts, stops, turns, stairs and landings.

const STILL := Vector3.ZERO
const AHEAD := Vector3.BACK
const LEFT := Vector3.RIGHT
## Each is the stick, whether it sprints, and the aim. Every one follows the last.
const ROUTINE := [
	[AHEAD, false, STILL],
	[STILL, false, STILL],
	[-AHEAD, true, STILL],
	[LEFT, true, STILL],
	[-LEFT, true, STILL],
	[STILL, false, STILL],
	[STILL, false, AHEAD],
	[STILL, false, Vector3(0.1, 0, -1)],
	[LEFT, false, -AHEAD],
	[-LEFT, false, -AHEAD],
	[STILL, false, -AHEAD],
]
const JOINTS: Array[String] = [
	"LeftFoot", "LeftToes", "RightFoot", "RightToes", "LeftLowerLeg", "RightLowerLeg", "Hips"
]
## A foot that is less than this above where it stands is down.
const LIFTED := 0.008

var _floor: Node3D
var _standing: Array[Vector3] = []


func test_feet_stay_planted_through_every_change() -> void:
	for file: String in [SAMPLE, VARIANTS + "tall.glb", VARIANTS + "facing_back.glb"]:
		await _stand_on(add_ground(), file)
		await _check_routine(file.get_file())
		body.free()


func test_feet_hardly_slip_at_all_without_physics_interpolation() -> void:
	for file: String in [SAMPLE, VARIANTS + "tall.glb", VARIANTS + "facing_back.glb"]:
		await _stand_on(add_ground(), file)
		body.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		await _check_routine(file.get_file(), 0.06)
		body.free()


func test_feet_stay_planted_on_a_platform_that_moves_and_turns() -> void:
	var platform := AnimatableBody3D.new()
	var deck := CollisionShape3D.new()
	deck.shape = BoxShape3D.new()
	deck.shape.size = Vector3(40, 1, 40)
	deck.position.y = -0.5
	platform.add_child(deck)
	add_child(platform)
	var place := func(time: float) -> void:
		platform.transform = Transform3D(Basis(Vector3.UP, 0.3 * time), Vector3(1.5, 0.4, 0) * time)
	await _stand_on(platform)
	create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).tween_method(place, 0.0, 30.0, 30)
	await wait(0.5)
	await _check_routine("platform")


func test_feet_stay_planted_at_any_frame_rate() -> void:
	for rate: int in [30, 240]:
		await _stand_on(add_ground())
		Engine.time_scale = 60.0 / rate
		Engine.physics_ticks_per_second = 3600 / rate
		await _check_routine("%d frames a second" % rate)
		body.free()


func test_feet_stay_planted_on_a_wall_under_another_controller() -> void:
	var wall := add_ground()
	var holder := Node3D.new()
	add_child(holder)
	holder.rotation.z = PI / 2
	wall.transform = holder.transform * wall.transform
	build()
	animator.foot_ik = true
	holder.add_child(body)
	_floor = holder
	await wait(0.5)
	_standing = _pose()
	var poses := []
	for frame in 240:
		await get_tree().physics_frame
		var speed := 1.5 * sin(PI * minf(frame / 120.0, 1.0))
		animator.set_speed(speed)
		body.position += body.basis.z * speed * FRAME
		body.rotation.y += 2.0 * FRAME if frame > 150 and frame < 200 else 0.0
		await frame_drawn
		poses.append(_pose())
	check_between(_skate(poses), 0, 0.06, "skate")


func test_a_stop_and_a_turn_end_in_the_idle_s_stance() -> void:
	await _stand_on(add_ground())
	var stance := model.to_local(at("LeftFoot"))
	for move: Array in [[AHEAD, true, STILL], [STILL, false, LEFT], [STILL, false, -LEFT]]:
		await _steer(move, 1.0)
		await _steer([STILL, false, move[2]], 1.5)
		check_between(model.to_local(at("LeftFoot")).distance_to(stance), 0, 0.07, str(move))


func test_the_head_leads_a_turn_and_the_body_leans_into_a_start() -> void:
	await _stand_on(add_ground())
	var before := [joint("Head").basis, joint("Hips").basis]
	await _steer([STILL, false, LEFT], 0.12)
	var head := (joint("Head").basis * before[0].inverse()).get_euler().y as float
	var hips := (joint("Hips").basis * before[1].inverse()).get_euler().y as float
	check(head > hips + 0.25, "the head has turned %.2f, and the hips %.2f" % [head, hips])
	await _steer([STILL, false, LEFT], 1.5)
	await _steer([LEFT, true, STILL], 0.25)
	var starting := (at("Head") - at("Hips")).x
	await _steer([LEFT, true, STILL], 1.5)
	await _steer([STILL, false, STILL], 0.22)
	check_between(starting - (at("Head") - at("Hips")).x, 0.08, 0.4, "lean from start to stop")


func test_a_teleport_lets_the_feet_go() -> void:
	await _stand_on(add_ground())
	for jump: Vector3 in [Vector3(0.3, 0, 0), Vector3(9, 0, 4)]:
		var foot := at("LeftFoot") - body.position
		controller.teleport(body.position + jump)
		await frames(3)
		check_between((at("LeftFoot") - body.position).distance_to(foot), 0, 0.01, str(jump))


func test_the_body_takes_the_same_path_with_foot_ik() -> void:
	var ends := []
	for places_feet: bool in [false, true]:
		await _stand_on(add_ground())
		animator.foot_ik = places_feet
		for move: Array in ROUTINE:
			await _steer(move, 0.3)
		ends.append(body.position)
		body.free()
	check_between(ends[0].distance_to(ends[1]), 0, 0.001, "the gap")


func test_cadence_stays_human_beyond_the_fastest_clip() -> void:
	await _stand_on(add_ground())
	var steps := []
	animator.footstep.connect(func(foot: StringName, _at, _on) -> void: steps.append(foot))
	for speed: float in [5.5, 10.0]:
		controller.teleport(Vector3(0, 0, -20))
		controller.walk_speed = speed
		await _steer([AHEAD, false, STILL], 1.5)
		steps.clear()
		await _steer([AHEAD, false, STILL], 3.0)
		check_between(steps.size() * 20, 160, 260, "steps a minute at %s m/s" % speed)


func test_stairs_keep_the_hips_up_and_the_legs_out_of_the_steps() -> void:
	for step in 20:
		add_box(Vector3(-2, 0, 2 + step * 0.28), Vector3(2, (step + 1) * 0.18, 12))
	await _stand_on(add_ground())
	var over_tread := func(point: Vector3) -> float:
		var step := clampf(ceilf((point.z - 2) / 0.28), 0, 20)
		return maxf(point.y - step * 0.18, 2 + (step - 1) * 0.28 - point.z if step else -INF)
	for speed: float in [1.3, 5.5]:
		controller.walk_speed = speed
		for way: float in [1.0, -1.0]:
			controller.teleport(Vector3.ZERO if way > 0 else Vector3(0, 3.6, 9))
			var poses := await _steer([AHEAD * way, false, STILL], 9.0 / speed)
			for limit: Array in [[6, 0.6], [4, 0.1], [5, 0.1], [1, -0.05], [3, -0.05]]:
				var heights := poses.map(
					func(pose: Array) -> float: return over_tread.call(pose[limit[0]])
				)
				check_between(
					heights.min(), limit[1], 1.0, "%s at %s" % [JOINTS[limit[0]], speed * way]
				)


func test_a_landing_gives_by_its_impact_and_keeps_the_feet_down() -> void:
	await _stand_on(add_ground())
	var dips := []
	for height: float in [0.5, 4.0]:
		controller.teleport(Vector3.UP * height)
		await frames(3)
		await wait_until(controller.is_on_floor, 3.0)
		var poses := (await _steer([STILL, false, STILL], 1.5)).slice(8)
		dips.append(poses.map(func(pose: Array) -> float: return pose[6].y).min())
		for pose: Array in poses:
			check_near(minf(pose[1].y, pose[3].y), _standing[1].y, 0.03, "the lower toe")
	check_between(dips[0] - dips[1], 0.04, 0.3, "how much deeper the harder one is")


func test_a_character_is_looked_at_in_the_face() -> void:
	add_ground()
	build_controlled(SAMPLE)
	var other := body
	other.position.z = 1.5
	add_child(other)
	spawn()
	await frames(2)
	var level := joint("Head").basis
	animator.look_ik = true
	animator.look_target = other
	await wait(1.0)
	check_near((joint("Head").basis * level.inverse()).get_euler().x, 0, 0.15, "pitch")


func _stand_on(ground: Node3D, file := SAMPLE) -> void:
	_floor = ground if ground is AnimatableBody3D else null
	build_controlled(file)
	animator.foot_ik = true
	add_child(body)
	await wait(0.5)
	_standing = _pose()


## The joints as they are drawn, in the space of the floor.
func _pose() -> Array[Vector3]:
	var space := skeleton.get_global_transform_interpolated()
	if _floor:
		space = _floor.get_global_transform_interpolated().affine_inverse() * space
	var bones: Dictionary = report("bones")
	var pose: Array[Vector3] = []
	for role in JOINTS:
		pose.append(space * skeleton.get_bone_global_pose(skeleton.find_bone(bones[role])).origin)
	return pose


func _steer(move: Array, seconds: float) -> Array:
	controller.move_direction = move[0]
	controller.sprint_held = move[1]
	controller.aim_direction = move[2]
	var poses := []
	for frame in roundi(seconds / FRAME / Engine.time_scale):
		await frame_drawn
		poses.append(_pose())
	return poses


func _check_routine(title: String, worst_skate := 0.15) -> void:
	var dt := FRAME * Engine.time_scale
	var mean_skate := 0.0
	for move: Array in ROUTINE:
		var poses := await _steer(move, 1.2)
		check_between(_skate(poses), 0, worst_skate, "%s, skate in %s" % [title, move])
		mean_skate += _skate(poses) / ROUTINE.size()
		var pop := 0.0
		var hover := 0.0
		for frame in range(2, poses.size()):
			for index in JOINTS.size():
				var before: Vector3 = 2 * poses[frame - 1][index] - poses[frame - 2][index]
				pop = maxf(pop, before.distance_to(poses[frame][index]))
			hover += float(minf(_lift(poses[frame], 0), _lift(poses[frame], 2)) > 2 * LIFTED)
		check_between(pop * minf(FRAME / dt, 1.0) ** 2, 0, 0.1, "%s, pop in %s" % [title, move])
		if not move[1]:
			check_between(hover / poses.size(), 0, 0.15, "%s, hover in %s" % [title, move])
	check_between(mean_skate, 0, 0.06, "%s, the mean skate" % title)


func _lift(pose: Array, ankle: int) -> float:
	return minf(pose[ankle].y - _standing[ankle].y, pose[ankle + 1].y - _standing[ankle + 1].y)


## How far the feet slide while they are down. Of an ankle and its toe, the stiller counts.
func _skate(poses: Array) -> float:
	var skate := 0.0
	for frame in range(1, poses.size()):
		for ankle: int in [0, 2]:
			var slip := func(index: int) -> float:
				return (poses[frame][index] - poses[frame - 1][index]).slide(Vector3.UP).length()
			if maxf(_lift(poses[frame], ankle), _lift(poses[frame - 1], ankle)) < LIFTED:
				skate += minf(slip.call(ankle), slip.call(ankle + 1))
	return skate
