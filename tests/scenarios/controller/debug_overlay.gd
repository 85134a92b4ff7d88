extends CharacterScenario
## The debug overlay shows what the character does, and changes none of it.

var overlay := RustCharacterDebugOverlay.new()


func _ready() -> void:
	add_ground()
	add_box(Vector3(-2, 0, 1), Vector3(2, 0.25, 9))
	await spawn_player()
	player.add_child(overlay)


func test_state_floor_and_clip_weights() -> void:
	await wait(0.5)
	check("state: idle" in overlay.text and "floor: 0°" in overlay.text, overlay.text)
	check("1.00 idle" in overlay.text, overlay.text)
	Input.action_press(&"move_back")
	await wait(1.0)
	check("state: move" in overlay.text and "1.00 walk" in overlay.text, overlay.text)
	await tap(&"jump", 0.3)
	check("state: air" in overlay.text and "floor: none" in overlay.text, overlay.text)


func test_the_step_probe_is_drawn() -> void:
	await wait(0.5)
	check(_drawn().end.z < 0.5, "nothing is drawn at the step yet")
	Input.action_press(&"move_forward")
	check(
		await wait_until(func() -> bool: return player.position.z > 0.8, 3.0), "it reaches the step"
	)
	check(_drawn().end.z > 1.0 and _drawn().end.y > 0.25, "lines within %s" % _drawn())


func test_hidden_it_shows_nothing() -> void:
	await wait(0.5)
	var label: Label = overlay.get_child(0, true)
	check(label.visible, "the text shows")
	overlay.hide()
	await frames(2)
	check(not label.visible, "the text hides")


func test_on_a_character_that_is_moved_before_its_first_step() -> void:
	await wait(0.5)
	var body := add_body()
	body.auto_step = false
	overlay.reparent(body)
	body.position.x = 5.0
	await frames(2)
	check("state: " in overlay.text, overlay.text)


func _drawn() -> AABB:
	return overlay.get_child(1, true).get_aabb()
