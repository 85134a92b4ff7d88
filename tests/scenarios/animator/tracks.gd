extends "animator_scenario.gd"
## Tracks that move no bone, and clips that are long or that change.

const THIS := ^"../.."

var swing := 0.0
var is_armed := false

var _calls := 0
var _clips: AnimationLibrary


func test_a_key_in_every_gait_is_called_once_in_a_cycle() -> void:
	for runs_tree: bool in [false, true]:
		_build()
		for gait: StringName in [&"walk", &"run"]:
			_add_call(gait, 0.3 * _clips.get_animation(gait).length)
		animator.always_run_tree = runs_tree
		add_child(body)
		var steps := []
		animator.footstep.connect(func(...step: Array) -> void: steps.append(step))
		_calls = 0
		for frame in 900:
			animator.set_speed(lerpf(WALK_SPEED, RUN_SPEED, pingpong(frame / 100.0, 1.0)))
			await frame_drawn
		check_between(steps.size(), 20, INF, "steps")
		check_near(_calls, steps.size() / 2.0, 1.0, "calls, with the tree: %s" % runs_tree)
		body.free()


func test_calls_go_on_while_an_unseen_character_is_not_posed() -> void:
	_build()
	_add_call(&"walk", 0.2)
	body.position.z = 60
	add_child(Camera3D.new())
	add_child(body)
	animator.set_speed(WALK_SPEED)
	await wait(1.0)
	_calls = 0
	var cycle := _clips.get_animation(&"walk").length
	check_equal(await reach_of("left_foot", 5 * cycle), 0.0, "the foot's move")
	check_near(_calls, 5, 1, "calls")


func test_what_an_action_keyed_returns_to_reset_however_it_ends() -> void:
	for ending: StringName in [&"current_state", &"hit", &"die", &"jump"]:
		_build()
		_add_values(&"slash", "is_armed", {0.1: true}, Animation.UPDATE_DISCRETE)
		_add_values(&"slash", "swing", {0.0: 1.0, 0.6: 4.0})
		_clips.add_animation(&"RESET", Animation.new())
		_add_values(&"RESET", "swing", {0.0: -1.0})
		add_child(body)
		animator.attack(&"slash", false)
		await frames(18)
		check(is_armed, "armed in mid-swing")
		check_near(swing, 2.5, 0.1, "the value in mid-swing")
		animator.call(ending)
		await wait(2.0 if ending == &"current_state" else 0.3)
		check_equal([is_armed, swing], [false, -1.0], "after " + ending)
		body.free()


func test_a_switch_without_a_reset_key_ends_as_its_track_does() -> void:
	_build()
	is_armed = true
	_add_values(
		&"slash", "is_armed", {0.0: false, 0.2: true, 0.4: false}, Animation.UPDATE_DISCRETE
	)
	add_child(body)
	animator.attack(&"slash", false)
	await wait(0.3)
	check(is_armed, "armed in mid-swing")
	animator.hit()
	await wait(1.0)
	check(not is_armed, "disarmed")


func test_a_shared_material_returns_after_attacks_that_overlap() -> void:
	var material := StandardMaterial3D.new()
	for attacker in 2:
		_build()
		model.set_meta(&"skin", material)
		var slash := _clips.get_animation(&"slash")
		var track := slash.add_track(Animation.TYPE_VALUE)
		slash.track_set_path(track, ^":metadata/skin:metallic")
		slash.track_insert_key(track, 0.0, 1.0)
		add_child(body)
		animator.attack(&"slash", false)
		await wait(0.3)
		check_equal(material.metallic, 1.0, "in mid-swing")
	await wait(2.0)
	check_equal(material.metallic, 0.0, "afterwards")


func test_a_value_is_blended_with_its_gaits() -> void:
	_build()
	_add_values(&"walk", "swing", {0.0: 1.0})
	_add_values(&"run", "swing", {0.0: 3.0})
	add_child(body)
	var values := {WALK_SPEED: 1.0, (WALK_SPEED + RUN_SPEED) / 2.0: 2.0, RUN_SPEED: 3.0, 0.0: 0.0}
	for speed: float in values:
		animator.set_speed(speed)
		await wait(1.0)
		check_near(swing, values[speed], 0.25, "at %.1f m/s" % speed)


func test_a_sound_plays_and_stops_with_its_action() -> void:
	_build()
	var speaker := AudioStreamPlayer.new()
	model.add_child(speaker, true)
	var tone := AudioStreamWAV.new()
	var samples := PackedByteArray()
	samples.resize(10 * tone.mix_rate)
	samples.fill(100)
	tone.data = samples
	var slash := _clips.get_animation(&"slash")
	var track := slash.add_track(Animation.TYPE_AUDIO)
	slash.track_set_path(track, ^"AudioStreamPlayer")
	slash.audio_track_insert_key(track, 0.2, tone)
	add_child(body)
	animator.attack(&"slash", false)
	await wait(0.15)
	check(not speaker.playing, "silent before its key")
	await wait(0.1)
	check(_is_heard(true), "heard after its key")
	animator.hit()
	await frames(2)
	check(_is_heard(false), "silent after a hit")
	speaker.stop()
	OS.delay_msec(100)


func test_a_long_clip_keeps_every_key() -> void:
	_build()
	var wave := _add_wave(300.0, 0.5)
	add_child(body)
	animator.attack(&"wave", false)
	await frames(30)
	var worst := 0.0
	for frame in range(31, 90):
		await frame_drawn
		var wanted := wave.rotation_track_interpolate(0, frame * FRAME)
		worst = maxf(worst, _knee().angle_to(wanted))
	check_between(rad_to_deg(worst), 0.0, 1.0, "degrees off")


func test_an_edited_key_is_played() -> void:
	_build()
	var wave := _add_wave(2.0, 0.0)
	add_child(body)
	animator.attack(&"wave", false)
	await wait(2.5)
	var bent := Quaternion(Vector3.RIGHT, 1.0)
	for key in wave.track_get_key_count(0):
		wave.track_set_key_value(0, key, bent)
	await frames(2)
	animator.attack(&"wave", false)
	await wait(0.5)
	check_between(_knee().angle_to(bent), 0.0, 0.01, "radians off")


func _build() -> void:
	build()
	_clips = own_clips()


func _count_call() -> void:
	_calls += 1


func _add_call(clip_name: StringName, time: float) -> void:
	var clip := _clips.get_animation(clip_name)
	var track := clip.add_track(Animation.TYPE_METHOD)
	clip.track_set_path(track, THIS)
	clip.track_insert_key(track, time, {"method": &"_count_call", "args": []})


func _add_values(
	clip_name: StringName, property: String, keys: Dictionary, mode := Animation.UPDATE_CONTINUOUS
) -> void:
	var clip := _clips.get_animation(clip_name)
	var track := clip.add_track(Animation.TYPE_VALUE)
	clip.track_set_path(track, "%s:%s" % [THIS, property])
	clip.value_track_set_update_mode(track, mode)
	for time: float in keys:
		clip.track_insert_key(track, time, keys[time])


## The left knee swings three times a second.
func _add_wave(seconds: float, angle: float) -> Animation:
	var wave := Animation.new()
	wave.length = seconds
	wave.add_track(Animation.TYPE_ROTATION_3D)
	wave.track_set_path(0, "%s:LeftLowerLeg" % model.get_path_to(skeleton))
	for key in roundi(seconds * 30):
		var turn := Quaternion(Vector3.RIGHT, angle * sin(key * TAU / 10))
		wave.rotation_track_insert_key(0, key / 30.0, turn)
	_clips.add_animation(&"wave", wave)
	return wave


func _knee() -> Quaternion:
	return skeleton.get_bone_pose_rotation(skeleton.find_bone("LeftLowerLeg"))


## The mixer runs in real time, so this holds the frame while it waits.
func _is_heard(wanted: bool) -> bool:
	for attempt in 400:
		if (AudioServer.get_bus_peak_volume_left_db(0, 0) > -30.0) == wanted:
			return true
		OS.delay_msec(10)
	return false
