extends CharacterScenario
## The network node with no other peer. The game with three processes is in res://network.


func test_a_game_without_peers_plays_as_usual() -> void:
	add_ground()
	make_player().add_child(RustCharacterNetwork.new())
	add_child(player)
	await tap(&"move_forward", 1.0)
	check_near(player.position.z, WALK_SPEED, 0.15, "metres walked")


func test_another_peers_character_ignores_this_player_until_handed_over() -> void:
	add_ground()
	await spawn_player(Vector3(9, 0, 0))
	var network := RustCharacterNetwork.new()
	make_player().add_child(network)
	player.name = "77"
	player.position.y = 1.0
	add_child(player)
	await tap(&"move_forward", 1.5)
	check_near(player.position.length(), 0.0, 0.01, "with no commands it only falls")
	check(get_viewport().get_camera_3d() != rig.get_camera(), "its camera leaves the view alone")
	network.owner_peer = 1
	await tap(&"move_forward", 1.0)
	check(player.position.z > 1.0, "the new owner steers it")


func test_a_character_is_its_own_again_once_the_node_is_gone() -> void:
	add_ground()
	for peer: String in ["1", "77"]:
		var network := RustCharacterNetwork.new()
		make_player().add_child(network)
		player.name = peer
		add_child(player)
		await wait(0.1)
		network.free()
		await tap(&"move_forward", 1.0)
		check_near(player.position.z, WALK_SPEED, 0.15, "metres walked")
		player.free()


func test_it_needs_a_character() -> void:
	add_child(RustCharacterNetwork.new())
	await frames(2)
	check_one_warning(["child of a RustCharacterController"])
