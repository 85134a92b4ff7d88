class_name InputScenario
extends Scenario
## A test that sends real keyboard, mouse and gamepad events.


func send_key(key: Key, pressed: bool) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.pressed = pressed
	_send(event)


func tap_key(key: Key) -> void:
	send_key(key, true)
	await frames(3)
	send_key(key, false)
	await frames(1)


func send_button(button: MouseButton, pressed: bool, at := Vector2(20, 20)) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = button
	event.position = at
	event.pressed = pressed
	_send(event)


func click(button := MOUSE_BUTTON_LEFT, at := Vector2(20, 20)) -> void:
	send_button(button, true, at)
	await frames(3)
	send_button(button, false, at)
	await frames(1)


func move_mouse(by: Vector2, to := Vector2(20, 20)) -> void:
	var event := InputEventMouseMotion.new()
	event.relative = by
	event.screen_relative = by
	event.position = to
	_send(event)


func tilt_stick(axis: JoyAxis, value: float, device := 0) -> void:
	var event := InputEventJoypadMotion.new()
	event.axis = axis
	event.axis_value = value
	event.device = device
	_send(event)


func send_pad_button(button: JoyButton, pressed: bool, device := 0) -> void:
	var event := InputEventJoypadButton.new()
	event.button_index = button
	event.pressed = pressed
	event.device = device
	_send(event)


func _send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	Input.flush_buffered_events()
