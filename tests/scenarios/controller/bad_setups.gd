extends CharacterScenario
## Each mistake gives one message, and the rest keeps working.


func _ready():
	add_ground()


func test_no_collider():
	make_player().get_node("CollisionShape3D").free()
	add_child(player)
	await tap(&"move_forward", 1.0)
	check_one_warning(["Player", "no collider", "CollisionShape3D"])
	check(player.position.z > 1.0 and absf(player.position.y) < 0.01, "it moves and does not fall")


func test_bad_settings_keep_their_old_values():
	await spawn_player()
	for case in [
		[player, "jump_height", NAN], [player, "acceleration", -1.0], [rig, "distance", INF]
	]:
		var old = case[0].get(case[1])
		for repeat in 3:
			case[0].set(case[1], case[2])
		check_one_warning([case[0].name, case[1], "Use a number from 0"])
		check_equal(case[0].get(case[1]), old, case[1])
	player.attack_footwork = 7
	check_one_warning(["attack_footwork", "Planted"])


func test_nan_from_a_script():
	await spawn_player()
	for property in ["velocity", "move_direction", "aim_direction", "facing"]:
		for frame in 5:
			player.set(property, Vector3(NAN, 0, 0))
			await frames(1)
		check_one_warning([property, "NaN"])
	player.teleport(Vector3.INF)
	check_one_warning(["teleport"])
	await tap(&"move_forward", 1.0)
	check_between(player.position.z, 1.0, 1.4, "it still walks")


func test_tiny_scales():
	make_player().turn_body = true
	model.get_child(0).scale *= 100.0
	model.scale *= 0.01
	var camera = Camera3D.new()
	camera.scale *= 0.001
	camera.rotation.y = PI / 2.0
	add_child(camera)
	player.movement_camera = camera
	add_child(player)
	var speck = add_body(Vector3(5, 0, 0), capsule(15.0, 90.0))
	speck.turn_body = true
	speck.scale *= 0.02
	speck.move_direction = Vector3.RIGHT
	await tap(&"move_forward", 1.0)
	check_between(player.position.x, -1.4, -1.0, "it walks the way that the camera looks")
	check_near(model.global_basis.z.normalized().x, -1.0, 0.01, "the model faces that way")
	check_near(speck.basis.z.x, -0.02, 0.001, "a scaled body turns and keeps its scale")


func test_unknown_attack_clip():
	await spawn_player()
	for attempt in 3:
		check(not player.attack(&"moonwalk"), "it does not start")
	await frames(2)
	check_one_warning(["moonwalk"])
	check(player.attack(&"punch"), "others do")


func test_unknown_action():
	make_player().input_sprint = &"dash"
	add_child(player)
	await tap(&"move_forward", 1.0)
	check_one_warning(["dash", "Input Map"])
	check(player.position.z > 1.0, "it still walks")
