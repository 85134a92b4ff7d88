extends SubViewport
## Films the adventure's scripted player. The cameras stand still, which keeps a GIF small.

const Film := preload("film.gd")
const Bot := preload("../samples/adventure/playtest/bot.gd")
const SCENE := preload("../samples/adventure/adventure.tscn")
## Each runs while the player's Z is in a range, and has an eye and a point to look at.
const SHOTS: Array[Array] = [
	[Vector2(-2, -9), Vector3(4.6, 3.7, -3.6), Vector3(0, 3.0, -6.2)],
	[Vector2(-9, -14.8), Vector3(2.8, 3.1, -8.4), Vector3(-0.4, 2.9, -13)],
	[Vector2(-19.5, -25.6), Vector3(2.8, 5.4, -17.6), Vector3(-2.2, 4.4, -22.6)],
	[Vector2(-27.5, -30.3), Vector3(3.6, 8.4, -25.4), Vector3(-0.4, 7.8, -30)],
	[Vector2(-36.5, -39), Vector3(4.6, 11.4, -33.2), Vector3(0, 11.2, -38)],
	[Vector2(-54.6, -58.2), Vector3(3.8, 9.8, -53.6), Vector3(0, 8.0, -56.2)],
	[Vector2(-70.5, -80), Vector3(4.4, 10.2, -71.4), Vector3(-0.4, 9.1, -73.6)],
]
const FIELD_OF_VIEW := 50.0

var _is_over := false


func shoot(film: Film) -> void:
	var game := SCENE.instantiate()
	var camera := Camera3D.new()
	var bot := Bot.new()
	size = Film.SIZE * 2
	camera.fov = FIELD_OF_VIEW
	add_child(camera)
	get_parent().add_child(game)
	get_tree().root.disable_3d = true
	(game.get_node("Ruins/Signs") as Node3D).hide()
	bot.player = game.get_node("Player")
	(bot.player.get_node("Camera") as RustCharacterCamera).get_camera().make_current()
	(bot.player.get_node("Animator") as RustCharacterAnimator).lod_enabled = false
	game.add_child(bot)
	_play(bot, game)
	while not _is_over:
		for frame in Film.STRIDE - 1:
			await RenderingServer.frame_post_draw
		var shot := SHOTS.find_custom(_covers.bind(bot.player.position.z))
		if shot >= 0:
			camera.callv(&"look_at_from_position", SHOTS[shot].slice(1))
			render_target_update_mode = UPDATE_ONCE
		await RenderingServer.frame_post_draw
		if shot >= 0:
			film.add(get_texture().get_image())
	game.free()


func _covers(shot: Array, z: float) -> bool:
	var stretch: Vector2 = shot[0]
	return z < stretch.x and z >= stretch.y


func _play(bot: Bot, game: Node) -> void:
	await bot.wait(0.5)
	await bot.vault_and_slide()
	await bot.climb_the_terraces()
	await bot.climb_the_tower()
	await bot.cross_the_pool()
	await bot.use(game.get_node("Torch") as Node3D, Vector3.RIGHT)
	await bot.use(game.get_node("Beacon") as Node3D, Vector3.BACK * 0.9)
	await bot.walk_to(Vector3(-1.2, 0, -68))
	await bot.fight()
	await bot.wait(1.5)
	_is_over = true
