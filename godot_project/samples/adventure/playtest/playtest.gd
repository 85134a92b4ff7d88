extends Node
## Plays the ruins to the end for `cargo xtask test`, and again with a hero that has no clips.

const Bot := preload("bot.gd")
const SCENE := preload("../adventure.tscn")
const CLIPLESS := "../tests/variants/stout.glb"

var _passed := 0
var _failed := 0


func _ready() -> void:
	seed(1)
	# Game time runs far ahead of the engine's background work here.
	ProjectSettings.set_setting("navigation/world/region_use_async_iterations", false)
	NavigationServer3D.map_set_use_async_iterations(get_window().world_3d.navigation_map, false)
	for has_clips: bool in [true, false]:
		var game := SCENE.instantiate()
		if not has_clips:
			_swap_model(game.get_node("Player"))
		add_child(game)
		await _play(game)
		game.free()
	print("%d passed, %d failed" % [_passed, _failed])
	get_tree().quit(1 if _failed else 0)


func _swap_model(player: Node) -> void:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(ProjectSettings.globalize_path("res://").path_join(CLIPLESS), state)
	player.get_node("Model").free()
	player.add_child(document.generate_scene(state))


func _play(game: Node) -> void:
	var bot := Bot.new()
	var goal: Label = game.get_node("Hud/Goal")
	bot.player = game.get_node("Player")
	game.add_child(bot)
	await bot.wait(0.5)
	await _expect(bot, bot.vault_and_slide, ["mantle", "slide"], 2.0)
	await _expect(bot, bot.climb_the_terraces, ["mantle", "hang"], 8.3)
	await _expect(bot, bot.climb_the_tower, ["climb"], 12.3)
	await _expect(bot, bot.cross_the_pool, ["swim", "mantle"], 8.3)
	await bot.use(game.get_node("Torch") as Node3D, Vector3(1.0, 0, 0))
	_report(goal.text == "Light the beacon", "it takes the torch")
	await bot.use(game.get_node("Beacon") as Node3D, Vector3(0, 0, 0.9))
	_report(goal.text == "Beat the guards", "it lights the beacon")
	await bot.walk_to(Vector3(-1.2, 0, -68))
	await bot.fight()
	await bot.wait(2.0)
	for guard: Node in game.get_node("Guards").get_children():
		var bones := guard.find_children("*", "PhysicalBone3D", true, false)
		var is_down := func(bone: Node3D) -> bool: return absf(bone.global_position.y - 8.5) < 0.4
		_report(not bones.is_empty() and bones.all(is_down), "%s lies as a ragdoll" % guard.name)
	await bot.use(game.get_node("Throne") as Node3D, Vector3(0, 0, 0.9))
	_report(bot.player.get_action_name() == &"sit", "it sits on the throne")


func _expect(bot: Bot, stretch: Callable, states: Array[String], height: float) -> void:
	bot.states.clear()
	await stretch.call()
	var is_good := (
		states.all(func(state: String) -> bool: return state in bot.states)
		and absf(bot.player.position.y - height) < 0.1
	)
	_report(
		is_good, "%s ends at %s after %s" % [stretch.get_method(), bot.player.position, bot.states]
	)


func _report(is_good: bool, what: String) -> void:
	print("%s %s" % ["PASS" if is_good else "FAIL", what])
	_passed += int(is_good)
	_failed += int(not is_good)
