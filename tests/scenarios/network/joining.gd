extends CharacterScenario
## A server and a client in one process, on 127.0.0.1.


func test_a_client_follows_once_it_is_authenticated() -> void:
	var sides := await _join(true)
	var guards := sides.map(_add_guard)
	await _check_that_it_follows(sides, guards)


func test_a_client_follows_a_server_that_loads_its_level_later() -> void:
	var sides := await _join(false)
	var seen := _add_guard(sides[1])
	# A stand-in takes the client's first request, which the engine would otherwise complain of.
	var stand_in := _add_guard(sides[0])
	await _run(60)
	stand_in.free()
	var real := _add_guard(sides[0])
	await _check_that_it_follows(sides, [real, seen])


func test_prediction_holds_at_high_tick_rates() -> void:
	for rate: int in [120, 240]:
		Engine.physics_ticks_per_second = rate
		var sides := await _join(false)
		await _run(30)
		var guards := sides.map(_add_guard.bind(sides[1].multiplayer.get_unique_id()))
		var corrections := record(guards[1].get_node("RustCharacterNetwork").corrected)
		await _run(60)
		corrections.clear()
		for frame in 180:
			guards[1].move_direction = AHEAD.rotated(Vector3.UP, frame * 0.01)
			await _run(1)
		var worst: float = (corrections + [[0.0]]).max()[0]
		check_between(worst, 0.0, 0.005, "the largest correction at %d Hz" % rate)
		check_between(guards[0].position.length(), 2.0, 4.5, "metres gone on the server")
		_leave(sides)


func test_enet_does_not_throttle_snapshots() -> void:
	var sides := await _join(false)
	sides.map(_add_guard)
	await _run(60)
	var link: ENetPacketPeer = sides[1].multiplayer.multiplayer_peer.get_peer(1)
	var slowing := link.get_statistic(ENetPacketPeer.PEER_PACKET_THROTTLE_DECELERATION)
	check_equal(slowing, 0.0, "the throttle's deceleration")
	_leave(sides)


func _join(authenticates: bool) -> Array[SubViewport]:
	var sides: Array[SubViewport] = []
	var peers := [ENetMultiplayerPeer.new(), ENetMultiplayerPeer.new()]
	peers[0].set_bind_ip("127.0.0.1")
	peers[0].create_server(0)
	peers[1].create_client("127.0.0.1", peers[0].host.get_local_port())
	for peer: ENetMultiplayerPeer in peers:
		var side := SubViewport.new()
		side.own_world_3d = true
		add_child(side)
		add_ground().reparent(side)
		var api := SceneMultiplayer.new()
		get_tree().set_multiplayer(api, side.get_path())
		if authenticates:
			api.auth_callback = func(id: int, _data: Variant) -> void:
				side.multiplayer.complete_auth(id)
			api.peer_authenticating.connect(
				func(id: int) -> void: side.multiplayer.send_auth(id, PackedByteArray([1]))
			)
		api.multiplayer_peer = peer
		sides.append(side)
	await frames(1)
	return sides


func _add_guard(side: SubViewport, owner_peer := 0) -> RustCharacterController:
	make_player().player_controlled = false
	var network := RustCharacterNetwork.new()
	network.owner_peer = owner_peer
	player.add_child(network, true)
	side.add_child(player)
	return player


func _check_that_it_follows(sides: Array[SubViewport], guards: Array) -> void:
	guards[0].move_direction = AHEAD
	await _run(300)
	check_between(guards[0].position.z, 5.0, 7.0, "the server's")
	check_near(guards[1].position.z, guards[0].position.z, 1.0, "the client's")
	_leave(sides)


func _leave(sides: Array[SubViewport]) -> void:
	for side in sides:
		var peer := side.multiplayer.multiplayer_peer
		get_tree().set_multiplayer(null, side.get_path())
		side.free()
		peer.close()


## Packets take real time.
func _run(count: int) -> void:
	for frame in count:
		OS.delay_msec(2)
		await frame_drawn
