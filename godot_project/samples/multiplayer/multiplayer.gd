extends Node3D
## Hosts or joins a game. After `--` on the command line: `--host`, `--join`, or `--serve` for a
## server with no player of its own, and `--address=IP` and `--port=NUMBER`.

const PLAYER := preload("player.tscn")
## Players start side by side on this many places, this many metres apart.
const PLACES := 4
const SPACING := 1.5
const LOWEST_HEIGHT := -12.0

var _joined := 0

@onready var _spawner: MultiplayerSpawner = $Spawner
@onready var _start: Marker3D = $Start
@onready var _lobby: Control = %Lobby
@onready var _address: LineEdit = %Address
@onready var _port: LineEdit = %Port
@onready var _status: Label = %Status


func _ready() -> void:
	_spawner.spawn_function = _make_player
	multiplayer.peer_connected.connect(_on_peer_connected)
	multiplayer.peer_disconnected.connect(_on_peer_disconnected)
	multiplayer.connection_failed.connect(_return_to_lobby.bind("No server answered."))
	multiplayer.server_disconnected.connect(_return_to_lobby.bind("The server has gone."))
	var arguments := OS.get_cmdline_user_args()
	for argument in arguments:
		if argument.begins_with("--address="):
			_address.text = argument.get_slice("=", 1)
		elif argument.begins_with("--port="):
			_port.text = argument.get_slice("=", 1)
	if "--join" in arguments:
		_join()
	elif "--host" in arguments or "--serve" in arguments:
		_host("--host" in arguments)


func _physics_process(_delta: float) -> void:
	for player: RustCharacterController in $Players.get_children():
		# Only the server's word counts, so only it moves a character by hand.
		if player.position.y < LOWEST_HEIGHT and multiplayer.is_server():
			player.teleport(_start.position)


func _host(plays := true) -> void:
	if not _address.text.is_valid_ip_address():
		_return_to_lobby("Host on an IP address of this computer, or on 0.0.0.0 for all.")
		return
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(_address.text)
	if _begin(peer, peer.create_server(_port.text.to_int()), "Hosting on") and plays:
		_add_player(multiplayer.get_unique_id())


func _join() -> void:
	var peer := ENetMultiplayerPeer.new()
	_begin(peer, peer.create_client(_address.text, _port.text.to_int()), "Client of")


func _begin(peer: ENetMultiplayerPeer, result: Error, role: String) -> bool:
	var place := "%s:%s" % [_address.text, _port.text]
	if result != OK:
		_return_to_lobby("Cannot use %s: %s." % [place, error_string(result)])
		return false
	multiplayer.multiplayer_peer = peer
	_lobby.hide()
	_say("%s %s" % [role, place])
	return true


func _return_to_lobby(reason: String) -> void:
	multiplayer.set_deferred(&"multiplayer_peer", OfflineMultiplayerPeer.new())
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	_lobby.show()
	_say(reason)


func _say(text: String) -> void:
	_status.text = text
	print(text)


func _on_peer_connected(id: int) -> void:
	if multiplayer.is_server():
		_add_player(id)


func _on_peer_disconnected(id: int) -> void:
	if multiplayer.is_server():
		$Players.get_node(str(id)).queue_free()


func _add_player(id: int) -> void:
	_spawner.spawn(Vector2i(id, _joined))
	_joined += 1


## Runs on every peer. The name tells the character's network node who owns it.
func _make_player(id_and_place: Vector2i) -> Node:
	var player: RustCharacterController = PLAYER.instantiate()
	player.name = str(id_and_place.x)
	player.transform = _start.transform.translated(
		Vector3.LEFT * SPACING * (id_and_place.y % PLACES)
	)
	var tag: Label3D = player.get_node("Tag")
	tag.text = "Player %d" % (id_and_place.y + 1)
	tag.visible = id_and_place.x != multiplayer.get_unique_id()
	return player
