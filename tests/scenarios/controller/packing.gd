extends CharacterScenario
## A running character that is saved in a PackedScene.

const SAVED := "user://packed.tscn"


func test_a_packed_character_holds_no_generated_clips() -> void:
	add_ground()
	await spawn_player()
	animator.always_run_tree = true
	player.attack()
	await wait(0.3)
	var copy: RustCharacterController = _saved_and_loaded(player)
	check_between(FileAccess.get_file_as_bytes(SAVED).size(), 0, 20_000, "bytes")
	player.free()
	add_child(copy)
	player = copy
	model = copy.get_node("Model")
	copy.attack()
	check_between((await measure_bones(["RightHand"], 0.6))[0].size.length(), 0.3, 3, "swing")


func test_a_crouched_character_stands_up_as_it_was() -> void:
	add_ground()
	for packs_level: bool in [true, false]:
		var level := Node3D.new()
		add_child(level)
		level.add_child(make_player())
		player.owner = level
		player.player_controlled = false
		player.crouch_held = true
		await wait(0.3)
		# A step and a landing hold the model off its place for a moment.
		player.landing_squash = 0.3
		player.teleport(Vector3.UP * 2)
		await player.landed
		await frames(3)
		check(not model.scale.is_equal_approx(Vector3.ONE), "squashed")
		var copy := _saved_and_loaded(level if packs_level else player)
		level.free()
		add_child(copy)
		player = copy.get_child(0) if packs_level else copy
		check(player.is_crouching(), "starts crouched")
		player.crouch_held = false
		await wait(1.0)
		var collider: CollisionShape3D = player.get_node("CollisionShape3D")
		check_near(player.position.y, 0.0, 0.005, "feet")
		check_near(collider.position.y, 0.9, 0.001, "the collider's middle")
		check_near(collider.shape.height, 1.8, 0.001, "the collider's height")
		check(player.get_node("Model").scale.is_equal_approx(Vector3.ONE), "the model's scale")
		copy.free()


func _saved_and_loaded(root: Node) -> Node:
	var scene := PackedScene.new()
	scene.pack(root)
	ResourceSaver.save(scene, SAVED)
	return ResourceLoader.load(SAVED, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
