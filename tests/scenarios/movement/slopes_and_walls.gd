extends CharacterScenario
## Slopes, crevices, corners and seams.


func test_no_sliding_at_rest():
	for degrees in [5.0, 25.0, 44.0]:
		var origin = Vector3(degrees * 3.0, 0, 0)
		var body = add_body(origin + Vector3(0, 2.2, add_ramp(degrees, 4, origin) / 2.0))
		await wait(0.6)
		var trace = watch(body)
		await wait(1.5)
		check_equal([trace.path_length, trace.airborne_frames], [0.0, 0], "at %d degrees" % degrees)


func test_slides_when_told_not_to_stop_on_slopes():
	var body = add_body(Vector3(0, 2.2, add_ramp(30, 4) / 2.0))
	body.floor_stop_on_slope = false
	await wait(0.6)
	check((await measure_velocity(body)).z < -0.03, "it slides down")


func test_no_pop_at_a_crest():
	add_ground()
	var traces = {}
	for degrees in [15.0, 30.0, 43.0]:
		var origin = Vector3(degrees - 30.0, 0, -20)
		var run = 1.5 / tan(deg_to_rad(degrees))
		add_prism([Vector2.ZERO, Vector2(run, 1.5), Vector2(2 * run, 0)], origin, 10.0)
		for speed in [3.0, 10.0]:
			var body = add_body(origin + Vector3(0, 0, -4))
			body.walk_speed = speed
			body.move_direction = AHEAD
			traces[[degrees, speed]] = watch(body)
	await wait(6.0)
	for case in traces:
		check(traces[case].displacement().z > 15.5, "it crosses for %s" % [case])
		check_equal(traces[case].airborne_frames, 0, "frames airborne for %s" % [case])


func test_no_pop_after_hopping_uphill():
	add_ground()
	add_ramp(35, 2.5, Vector3(0, 0, 3))
	var body = add_body()
	body.walk_speed = 7.0
	body.move_direction = AHEAD
	await wait_until(func(): return body.position.y > 0.3, 3.0)
	body.jump_held = true
	await body.landed
	var trace = watch(body)
	await wait(1.0)
	check_equal(trace.airborne_frames, 0, "frames airborne")
	check_near(trace.highest, 2.5, 0.02, "highest point")


func test_a_steep_slope_cannot_be_climbed():
	add_ground()
	var traces = []
	for degrees in [48.0, 60.0, 80.0]:
		var origin = Vector3(degrees * 1.5 - 100.0, 0, 1)
		add_ramp(degrees, 8, origin)
		for speed in [1.3, 6.0]:
			traces.append(watch(add_body(origin - AHEAD)))
			traces[-1].get_parent().walk_speed = speed
			traces[-1].get_parent().move_direction = AHEAD
	await wait(2.0)
	for trace in traces:
		check_between(trace.highest, 0.0, 0.1, "height walking")
	for press in 40:
		for trace in traces:
			trace.get_parent().jump_held = press % 4 < 3
		await wait(0.15)
	for trace in traces:
		check_between(trace.highest, 0.9, 1.5, "height jumping")


func test_a_way_out_of_a_crevice():
	for sides in [[50.0, 50.0], [55.0, 80.0], [60.0, 90.0], [75.0, 75.0]]:
		var origin = Vector3(0, 0, (sides[0] + sides[1]) * 2.0 - 250.0)
		for side in 2:
			var run = (2 * side - 1) * 4.0 / tan(deg_to_rad(sides[side]))
			var back = run + (2 * side - 1)
			add_prism([Vector2.ZERO, Vector2(run, 4), Vector2(back, 4), Vector2(back, 0)], origin)
		var body = add_body(origin + Vector3(0, 2.5, -0.35))
		await wait(2.0)
		check(body.is_on_floor() and body.velocity.length() < 0.01, "it stands in %s" % [sides])
		body.move_direction = Vector3.RIGHT
		await wait(0.5)
		check_near((await measure_velocity(body)).x, 1.3, 0.1, "speed along %s" % [sides])
		body.jump_held = true
		check_near(await measure_rise(body), 1.0, 0.03, "jump from %s" % [sides])
		body.free()


func test_no_tremble_in_a_corner():
	add_ground()
	for half_angle in [8.0, 20.0, 45.0, 65.0]:
		var tip = Vector3(half_angle - 35.0, 0, 0)
		for side in [-1.0, 1.0]:
			var wall = add_box(Vector3(0, 0, -5), Vector3(0.3 * side, 3, 0.3))
			wall.transform = wall.transform.rotated(Vector3.UP, -side * deg_to_rad(half_angle))
			wall.position += tip
		var body = add_body(tip - AHEAD * 4.0)
		body.walk_speed = 5.0
		body.move_direction = Vector3(0.1, 0, 1)
		await wait(2.0)
		var trace = watch(body)
		await wait(1.0)
		check_between(trace.path_length, 0.0, 0.01, "tremble at %d degrees" % half_angle)
		check_equal(trace.airborne_frames, 0, "frames airborne")
		body.move_direction = -AHEAD
		check((await measure_velocity(body)).z < -2.0, "it walks out")
		body.free()


func test_no_catching_on_seams():
	for x in range(-1, 6):
		for z in range(-1, 12):
			add_box(Vector3(x, -1, z), Vector3(x + 1, 0.006 * ((x + z) & 1), z + 1))
	var box = BoxShape3D.new()
	box.size = Vector3(0.6, 1.8, 0.6)
	var direction = Vector3(0.3, 0, 1).normalized()
	for shape in [capsule(), box]:
		var body = add_body(Vector3(0.5, 0.01, 0.5), shape)
		body.move_direction = direction
		await wait(0.5)
		var trace = watch(body)
		var slowest = INF
		for frame in 360:
			slowest = minf(slowest, (await measure_velocity(body, FRAME)).dot(direction))
		check_between(slowest / 1.3, 0.9, 1.01, "slowest frame of a %s" % shape.get_class())
		check_equal(trace.airborne_frames, 0, "frames airborne")
		body.free()


func test_a_full_jump_against_a_wall():
	add_ground()
	add_box(Vector3(-20, 0, 1), Vector3(20, 5, 2))
	for degrees in [0.0, 10.0, 50.0]:
		var body = add_body()
		body.move_direction = AHEAD.rotated(Vector3.UP, deg_to_rad(degrees))
		await wait(1.5)
		check(
			body.is_on_wall() and body.get_slide_collision_count() > 0, "the engine knows the wall"
		)
		body.jump_held = true
		check_near(await measure_rise(body), 1.0, 0.02, "height at %d degrees" % degrees)
