extends CharacterScenario
## Crouching, and the collider that goes with it.


func _ready() -> void:
	add_ground()
	add_box(Vector3(-9, 1.3, 1), Vector3(9, 2, 3))


func test_stays_down_under_a_ceiling() -> void:
	await spawn_player()
	send_key(KEY_W, true)
	await wait(1.0)
	check(player.position.z < 0.8, "standing, it does not fit")
	send_key(KEY_C, true)
	await wait(1.5)
	send_key(KEY_C, false)
	await wait(0.5)
	check_equal(player.get_state_name(), &"crouch_move", "the state after letting go")
	check_near(player.velocity.z, 0.9, 0.01, "speed")
	check(bone("Head").y < 1.2, "the head is low")
	await wait(1.5)
	send_key(KEY_W, false)
	check_equal(player.get_state_name(), &"move", "the state beyond the ceiling")
	check_near(player.position.y, 0.0, 0.005, "height")


func test_a_shared_shape_is_left_alone() -> void:
	var shape := capsule()
	var low := add_body(Vector3.ZERO, shape)
	var tall := add_body(Vector3.RIGHT, shape)
	low.crouch_held = true
	low.move_direction = Vector3.BACK
	tall.move_direction = Vector3.BACK
	await wait(2.0)
	check(low.position.z > 1.5 and tall.position.z < 0.8, "only the crouched one goes under")
	check_near(shape.height, 1.8, 0.0001, "the shared shape")
	low.crouch_held = false
	await wait(2.5)
	var collider: CollisionShape3D = low.get_child(0)
	check_equal(collider.shape, shape, "the shape after standing up")
	check_near(collider.position.y, 0.9, 0.0001, "its place")


func test_each_kind_of_shape_gets_lower() -> void:
	var cylinder := CylinderShape3D.new()
	cylinder.height = 1.8
	var box := BoxShape3D.new()
	box.size = Vector3(0.6, 1.8, 0.6)
	var prism := PrismMesh.new()
	prism.size = box.size
	for shape: Shape3D in [cylinder, box, prism.create_convex_shape()]:
		var body := add_body()
		body.get_child(0).shape = shape
		body.crouch_held = true
		body.move_direction = Vector3.BACK
		await wait(2.0)
		body.crouch_held = false
		await wait(0.2)
		check(body.position.z > 1.5 and body.is_crouching(), "%s is under the ceiling" % shape)
		check_near(body.position.y, 0.0, 0.01, "its height")


func test_a_duplicate_stays_down_and_can_stand_later() -> void:
	await spawn_player()
	player.player_controlled = false
	player.crouch_held = true
	player.move_direction = Vector3.BACK
	await wait(2.0)
	# The two share a place, so they must not collide.
	player.collision_layer = 2
	var twin: RustCharacterController = player.duplicate()
	add_child(twin)
	model = twin.get_node("Model")
	await wait(0.5)
	check(twin.is_crouching() and bone("Head").y < 1.2, "it is down")
	check_near(twin.position.y, 0.0, 0.005, "its height")
	twin.move_direction = Vector3.BACK
	await wait(2.5)
	var collider: CollisionShape3D = twin.get_node("CollisionShape3D")
	check_near(collider.shape.height, 1.8, 0.0001, "its collider in the open")
	check_near(collider.position.y, 0.9, 0.0001, "its place")
	check(player.is_crouching(), "the original is still down")
