extends "animator_scenario.gd"
## Planted feet, directions, stances and footsteps.

var _steps: Array[Array] = []


func test_a_stretched_model_keeps_its_feet_planted() -> void:
	for stretch: Vector3 in [Vector3(1, 1.4, 1), Vector3(1, 2, 0.5)]:
		build()
		model.scale = stretch
		add_child(body)
		var speed := WALK_SPEED * stretch.z
		check_near(report("speeds")["walk"], speed, 0.02, "the walk's speed at %s" % stretch)
		check_between(await slide_at(Vector3.BACK * speed), 0, 0.04, "slide at %s" % stretch)
		body.free()


func test_feet_stay_planted_at_any_speed() -> void:
	spawn()
	for speed: float in [0.6, WALK_SPEED, 1.6, 2.0, RUN_SPEED, 4.5]:
		check_between(await slide_at(Vector3.BACK * speed), 0, 0.04, "slide at %s m/s" % speed)


func test_feet_stay_planted_in_eight_directions() -> void:
	spawn()
	for eighth in 8:
		var velocity := Vector3.BACK.rotated(Vector3.UP, eighth * TAU / 8) * RUN_SPEED
		check_between(await slide_at(velocity), 0, 0.12, "slide at %d degrees" % (eighth * 45))


func test_without_strafes_the_hips_turn_and_the_head_stays() -> void:
	spawn(VARIANTS + "minimal.glb")
	await frames(1)
	var gaze := joint("head").basis.inverse() * Vector3.BACK
	for velocity: Vector3 in [Vector3(2, 0, 0), Vector3(-1, 0, -1), Vector3(0, 0, -1)]:
		check_between(await slide_at(velocity), 0, 0.04, "slide at %s" % velocity)
		var off_ahead := (joint("head").basis * gaze).angle_to(Vector3.BACK)
		check_between(rad_to_deg(off_ahead), 0, 25, "head at %s" % velocity)


func test_the_walk_still_swings_after_four_seconds_and_stops_in_the_idle() -> void:
	spawn()
	await frames(1)
	var standing := at("left_foot")
	animator.set_speed(WALK_SPEED)
	await wait(4.0)
	check_between(await reach_of("left_foot", 1.2), 0.3, 1.0, "swing")
	animator.set_speed(0)
	await wait(0.5)
	check_between(at("left_foot").distance_to(standing), 0, 0.01, "foot at rest")


func test_a_change_of_speed_or_direction_never_pops() -> void:
	spawn()
	animator.set_speed(RUN_SPEED)
	var usual := await largest_step_of("left_foot", 2.0)
	for velocity: Vector3 in [Vector3(0, 0, 1), Vector3(2, 0, 0), Vector3(0, 0, -2), Vector3.ZERO]:
		animator.set_ground_velocity(velocity)
		var step := await largest_step_of("left_foot", 0.7)
		check_between(step, 0, 2 * usual, "step towards %s" % velocity)


func test_a_crouch_has_its_own_idle_and_gait() -> void:
	spawn()
	await frames(1)
	var standing := at("head").y
	animator.set_stance(&"crouched")
	await wait(0.5)
	check_between(standing - at("head").y, 0.3, 0.9, "lowered head")
	check_between(await slide_at(Vector3.BACK * 0.9), 0, 0.04, "slide")
	check_between(standing - at("head").y, 0.3, 0.9, "lowered head on the move")


func test_each_step_is_reported_once_with_its_foot_and_ground() -> void:
	var ground := add_ground()
	spawn()
	animator.footstep.connect(_on_footstep)
	await wait(0.5)
	check_equal(_steps.size(), 0, "steps while standing")
	for speed: float in [WALK_SPEED, 1.9, RUN_SPEED]:
		animator.set_speed(speed)
		await wait(1.0)
		var before := _steps.size()
		var crossings := await _count_crossings(6.0)
		check_near(_steps.size() - before, crossings, 1, "steps at %s m/s" % speed)
	for index in _steps.size():
		var step := _steps[index]
		check(index == 0 or step[0] != _steps[index - 1][0], "the feet take turns")
		check_near(step[1].y, 0, 0.001, "height of the step")
		check_equal(step[2], ground, "collider")
		check_between(step[3].y, 0, 0.16, "height of the ankle")
		check_between(step[3].slide(Vector3.UP).distance_to(step[1]), 0, 0.01, "place")
	animator.jump()
	await frames(2)
	_steps.clear()
	await wait(1.0)
	check_equal(_steps.size(), 0, "steps in the air")


func test_it_leans_into_a_turn() -> void:
	spawn()
	animator.set_speed(RUN_SPEED)
	for side: float in [1, -1]:
		animator.set_turn_rate(4 * side)
		await wait(1.0)
		check_between(at("head").x * side, 0.1, 0.4, "head towards the inside")


func _on_footstep(foot: StringName, place: Vector3, collider: Object) -> void:
	_steps.append([foot, place, collider, at(foot + "_foot")])


## How often one foot passes the other.
func _count_crossings(seconds: float) -> int:
	var count := 0
	for frame in roundi(seconds / FRAME):
		var was_ahead := at("left_foot").z > at("right_foot").z
		await frame_drawn
		count += int(was_ahead != (at("left_foot").z > at("right_foot").z))
	return count
