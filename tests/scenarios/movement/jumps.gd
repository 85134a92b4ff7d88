extends CharacterScenario
## Jump height, timing and interruptions.


func _ready():
	add_ground()


func test_a_sprint_uphill_still_leaves_the_ground():
	add_ground()
	add_ramp(40, 20, Vector3(0, 0, 1))
	var body = add_body()
	body.walk_speed = 6.0
	body.move_direction = AHEAD
	await wait(1.5)
	var trace = watch(body)
	body.jump_held = true
	await wait(1.0)
	check_between(trace.airborne_frames, 20, 40, "frames in the air")


func test_an_air_jump_never_slows_a_launch():
	add_ground()
	var bodies = [add_body(), add_body()]
	await wait(0.2)
	for body in bodies:
		body.air_jumps = 1
		body.velocity.y = 20.0
	await frames(5)
	bodies[1].jump_held = true
	await frames(3)
	bodies[1].jump_held = false
	await frames(3)
	check_near(bodies[1].velocity.y, bodies[0].velocity.y, 0.001, "the rise")


func test_the_same_height_at_any_tick_rate():
	for rate in [30, 50, 60, 144, 240]:
		Engine.physics_ticks_per_second = rate
		for height in [0.4, 1.0, 3.0]:
			var body = add_body()
			body.jump_height = height
			await wait(0.1)
			body.jump_held = true
			check_near(await measure_rise(body), height, 0.01, "height at %d Hz" % rate)
			body.free()


func test_a_buffered_press():
	for case in [[0.3, true, 0.98, 1.02], [0.3, false, 0.2, 0.6], [1.2, true, 0.0, 0.01]]:
		var body = add_body(Vector3(0, 2, 0))
		await wait_until(func(): return body.position.y < case[0], 1.0)
		body.jump_held = true
		await frames(1)
		body.jump_held = case[1]
		await wait_until(body.is_on_floor, 1.0)
		check_between(await measure_rise(body), case[2], case[3], "rebound for %s" % [case])


func test_letting_go_does_not_cut_a_launch():
	for jumping_first in [false, true]:
		var body = add_body()
		await wait(0.1)
		body.jump_held = jumping_first
		await wait(0.1)
		body.velocity = Vector3.UP * 9.8
		var trace = watch(body)
		await frames(2)
		body.jump_held = true
		await frames(2)
		body.jump_held = false
		await wait(1.5)
		check_near(trace.highest - trace.start.y, 4.9, 0.02, "height")


func test_a_ceiling_ends_the_rise():
	add_box(Vector3(-3, 2.1, -3), Vector3(3, 3, 3))
	var body = add_body()
	await wait(0.1)
	body.jump_held = true
	check(await wait_until(body.is_on_ceiling, 0.2), "it reaches the ceiling")
	check(await wait_until(body.is_on_floor, 0.28), "it comes straight down")


func test_a_running_jump_onto_stairs_keeps_its_speed():
	for step in 30:
		add_box(Vector3(-3, 0, 4 + step * 0.3), Vector3(3, 0.18 * (step + 1), 20))
	for start in [0.0, 0.1, 0.2]:
		var body = add_body(AHEAD * start)
		body.walk_speed = 4.0
		body.move_direction = AHEAD
		await wait(0.7)
		body.jump_held = true
		await wait(0.1)
		check(await wait_until(body.is_on_floor, 1.0), "it lands")
		check_between((await measure_velocity(body, 0.2)).z, 3.0, 4.1, "speed after landing")
