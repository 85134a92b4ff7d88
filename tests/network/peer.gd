extends "../scenarios/traversal/traversal_scenario.gd"
## A server or a client. After each tick it tells the director what it sees, and waits for orders.

const Line := preload("line.gd")
const LOOPBACK := "127.0.0.1"
const PLAYER := preload("res://addons/rust_character/scenes/third_person.tscn")
## A ledge, a ladder and a pool lie along +Z from here.
const COURSE := Vector3(-30, 0, -36)
const FLOOD_PACKETS := 10

var _line: Line
var _enet := ENetMultiplayerPeer.new()
var _port := 0
var _seen: Dictionary[int, Dictionary] = {}
var _corrections: Array[float] = []
var _forged_number := 1000

@onready var _spawner: MultiplayerSpawner = $Spawner


func _ready() -> void:
	process_priority = 1 << 30
	var stream := StreamPeerTCP.new()
	stream.connect_to_host(LOOPBACK, OS.get_cmdline_user_args()[0].to_int())
	_line = Line.new(stream)
	_spawner.spawn_function = _make_player
	multiplayer.peer_connected.connect(_on_peer_connected)
	add_ground()
	for stair in 4:
		add_box(Vector3(-20, 0, 1.5 + 0.3 * stair), Vector3(20, 0.15 * (stair + 1), 4))
	add_prism([Vector2(4, 0), Vector2(4, 0.6), Vector2(6, 0)], Vector3.ZERO, 40.0)
	add_box(COURSE + Vector3(-2, 0, 2), COURSE + Vector3(2, 1.3, 5.1))
	add_ladder(COURSE + Vector3(0, 1.3, 5), 2.7)
	add_water(COURSE + Vector3(-2, 0, 9), COURSE + Vector3(2, 3.6, 14)).current = Vector3(0.1, 0, 0)
	add_box(COURSE + Vector3(-2, 0, 14), COURSE + Vector3(2, 4, 30))


func _process(_delta: float) -> void:
	var players := {}
	for id in _seen:
		if has_node(str(id)):
			players[id] = _look_at(id)
	_line.send({port = _port, players = players, corrections = _corrections})
	var orders: Variant = _line.receive()
	if orders == null:
		get_tree().quit()
		return
	for order: Array in orders:
		callv(order[0], order.slice(1))


func host() -> void:
	_enet.set_bind_ip(LOOPBACK)
	_enet.create_server(0)
	_port = _enet.host.get_local_port()
	multiplayer.multiplayer_peer = _enet
	multiplayer.peer_disconnected.connect(func(id: int) -> void: _player(id).queue_free())
	_spawner.spawn(1)


func join(port: int) -> void:
	_enet.create_client(LOOPBACK, port)
	multiplayer.multiplayer_peer = _enet


func leave() -> void:
	_enet.close()


func hold(action: StringName, is_held: bool) -> void:
	if is_held:
		Input.action_press(action)
	else:
		Input.action_release(action)


func turn_view(radians: float) -> void:
	_player(multiplayer.get_unique_id()).get_node("Camera").yaw += radians


func start_course(id: int) -> void:
	if multiplayer.is_server():
		_player(id).teleport(COURSE)
	_player(id).get_node("Camera").yaw = PI


func tell(id: int, method: StringName, arguments := []) -> void:
	_player(id).callv(method, arguments)


func tell_animator(id: int, method: StringName, arguments: Array) -> void:
	_player(id).get_node("Animator").callv(method, arguments)


## Sends every character far too many well-formed commands to sprint along X, and some rubbish.
func flood() -> void:
	for id in _seen:
		var network := _player(id).get_node("Network")
		for packet in FLOOD_PACKETS:
			var one_run := PackedByteArray([1, 127, 0, 0, 0, 0, 0, 1, 0, 0, 64])
			network.rpc_id(1, &"_take_commands", _varint(_forged_number) + one_run)
			_forged_number += 64
		for rubbish: Variant in [PackedByteArray([255, 255, 255]), "text", self]:
			network.rpc_id(1, &"_take_commands", rubbish)
			network.rpc_id(1, &"_take_overlay", rubbish)


## Poses as the server, and tells a client that its character is where this one is.
func forge_state(id: int) -> void:
	var snapshot := _player(multiplayer.get_unique_id()).save_state()
	var packet := _varint(1 << 20) + _varint(0) + _varint(snapshot.size()) + snapshot
	_player(id).get_node("Network").rpc_id(id, &"_take_state", packet)


func _varint(number: int) -> PackedByteArray:
	if number < 128:
		return PackedByteArray([number])
	return PackedByteArray([number & 127 | 128]) + _varint(number >> 7)


func _on_peer_connected(id: int) -> void:
	if multiplayer.is_server():
		_spawner.spawn(id)


func _make_player(id: int) -> Node:
	var character: RustCharacterController = PLAYER.instantiate()
	# As in the sample, the players pass through each other.
	character.collision_layer = 2
	character.mantle_enabled = true
	var network := RustCharacterNetwork.new()
	network.name = "Network"
	network.corrected.connect(func(distance: float) -> void: _corrections.append(distance))
	character.name = str(id)
	character.add_child(network)
	if multiplayer.is_server():
		character.position.x = 2.0 * _seen.size() + 1.0
	var seen := {jumps = 0, attacks = 0, shown_jumps = 0, shown_attacks = 0, steps = 0}
	seen.merge({shows_jump = false, shows_attack = false})
	character.jumped.connect(func() -> void: seen.jumps += 1)
	character.action_started.connect(func(_name: StringName) -> void: seen.attacks += 1)
	character.get_node("Animator").footstep.connect(
		func(..._details: Array) -> void: seen.steps += 1
	)
	_seen[id] = seen
	return character


func _look_at(id: int) -> Dictionary:
	var character := _player(id)
	var animator: RustCharacterAnimator = character.get_node("Animator")
	var seen := _seen[id]
	var shows_jump := animator.current_state() == &"jump"
	seen.shown_jumps += int(shows_jump and not seen.shows_jump)
	seen.shown_attacks += int(animator.is_attacking() and not seen.shows_attack)
	seen.shows_jump = shows_jump
	seen.shows_attack = animator.is_attacking()
	seen.position = character.global_position
	seen.is_on_floor = character.is_on_floor()
	seen.state = character.get_state_name()
	seen.shown_state = animator.current_state()
	seen.has_view = get_viewport().get_camera_3d() == character.get_node("Camera").get_camera()
	seen.layer = animator.get_layer_clip(&"torch")
	seen.run_speed = character.run_speed
	return seen


func _player(id: int) -> RustCharacterController:
	return get_node(str(id))
