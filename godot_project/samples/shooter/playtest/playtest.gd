extends Node
## Plays the shooter for `cargo xtask test`: a win, a loss, a restart, the HUD and the quick save.

const Game := preload("../shooter.gd")
const Relic := preload("../props/relic.gd")
const Bot := preload("bot.gd")
const SCENE := preload("../shooter.tscn")
const AUDIO_MSEC := 500
const SCAN_METRES := 6.0
## In view of the guards of the plaza.
const PLAZA := Vector3(3, 0, 3)

var _passed := 0
var _failed := 0
var _game: Game
var _bot: Bot
var _player: RustCharacterController
var _health: RustCharacterHealth


func _ready() -> void:
	seed(1)
	Game.Saves.path = "user://playtest.save"
	# Game time runs far ahead of the engine's background work here.
	ProjectSettings.set_setting("navigation/world/region_use_async_iterations", false)
	NavigationServer3D.map_set_use_async_iterations(get_window().world_3d.navigation_map, false)
	await get_tree().process_frame
	get_tree().root.add_child(SCENE.instantiate())
	get_tree().current_scene = get_tree().root.get_child(-1)
	for play: Callable in [_win, _lose, _watch_the_hud, _save_and_load]:
		await _restart()
		await play.call()
	DirAccess.remove_absolute(Game.Saves.path)
	_game.free()
	# The audio thread has to drop the sounds that were playing, or they count as leaks.
	OS.delay_msec(AUDIO_MSEC)
	await get_tree().create_timer(Bot.TAP_SECONDS).timeout
	print("%d passed, %d failed" % [_passed, _failed])
	get_tree().quit(1 if _failed else 0)


func _restart() -> void:
	_press(KEY_ENTER)
	await get_tree().scene_changed
	_game = get_tree().current_scene
	_player = _game.get_node("Player")
	_health = RustCharacterHealth.of(_player)
	_bot = Bot.new()
	_bot.player = _player
	_bot.enemies = _game.get_node("Enemies").get_children()
	_game.add_child(_bot)
	await _bot.wait(0.5)


func _win() -> void:
	var started := Engine.get_physics_frames()
	for relic: Relic in _game.get_node("Relics").get_children():
		var place := relic.global_position
		var is_near := func() -> bool: return _player.position.distance_to(place) < SCAN_METRES
		await _bot.travel(place, is_near)
		while relic.stage == Relic.Stage.HIDDEN and is_near.call() and not _game.is_over:
			await _bot.use(&"item_2")
			await _bot.travel(place, relic.is_collected, 2.0)
		await _bot.travel(place, relic.is_collected)
	var gate: Node3D = _game.get_node("Gate")
	await _bot.travel(gate.global_position, func() -> bool: return _game.is_over)
	var seconds := float(Engine.get_physics_frames() - started) / Engine.physics_ticks_per_second
	var text := "%s after %d s with %d health" % [_text("Relics"), seconds, _health.health]
	_report("Win", _game.is_over and _text("Verdict") == "YOU ESCAPED", text)


func _lose() -> void:
	_report("Restart", not _game.is_over and _text("Relics").contains("0 /"), _text("Relics"))
	await _bot.wait(20.0)
	_report("Start", _health.health == _health.max_health, "an idle player is safe there")
	_press(KEY_F5)
	_player.teleport(PLAZA)
	await _bot.wait_until(_health.is_dead)
	var is_shown := _hud("Ending").visible and _text("Verdict") == "YOU FELL"
	_report("Loss", _game.is_over and is_shown, "an idle player in the plaza: " + _text("Verdict"))
	_press(KEY_F9)
	await _bot.wait(1.0)
	var is_back := not (_game.is_over or _health.is_dead() or _hud("Ending").visible)
	_report("Second chance", is_back and _player.input_enabled, "a load undoes the death")


func _watch_the_hud() -> void:
	var bar: Range = _hud("Health")
	var cast: Range = _hud("Cast")
	await _bot.hold(&"attack", Bot.TAP_SECONDS)
	_report("HUD ammunition", _text("Ammo") == "23 / 120", _text("Ammo"))
	_health.damage(60.0, null)
	_report("HUD health", bar.value == 40.0, str(bar.value))
	await _bot.hold(&"item_3", 0.5)
	var is_held := _text("Item") == "Healing stim" and _text("Ammo") == "3"
	_report("HUD item", is_held, _text("Item"))
	await _bot.hold(&"attack", 0.75)
	var is_halfway := cast.visible and absf(cast.value - 0.5) < 0.05
	_report("HUD cast", is_halfway and _text("CastLabel") == "Healing", "%.2f" % cast.value)
	await _bot.wait(1.0)
	_report("HUD after it", not cast.visible and bar.value == 90.0, _text("Ammo") + " stims left")
	await _take_first_relic()
	_report("HUD relics", _text("Relics") == "RELICS  1 / 4", _text("Relics"))
	var hud := _game.get_node("Hud")
	_report("HUD", not (hud.is_processing() or hud.is_physics_processing()), "it polls nothing")


func _save_and_load() -> void:
	var guard: RustCharacterController = _bot.enemies[0]
	_health.damage(10.0, null)
	_press(KEY_F5)
	var places := [_player.position, guard.position]
	RustCharacterHealth.of(guard).damage(1000.0, null)
	await _bot.hold(&"attack", 0.5)
	await _take_first_relic()
	_health.damage(10.0, null)
	_press(KEY_F9)
	var is_same := places == [_player.position, guard.position] and guard.collision_layer != 0
	await _bot.wait(0.2)
	var shown := [_text("Relics"), _text("Ammo"), _health.health]
	_report("Quick load", is_same and shown == ["RELICS  0 / 4", "24 / 120", 90.0], str(shown))


func _take_first_relic() -> void:
	var relic: Relic = _game.get_node("Relics").get_child(0)
	await _bot.use(&"item_2")
	await _bot.travel(relic.global_position, relic.is_collected)


func _press(key: Key) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = true
	get_viewport().push_input(event)


func _hud(part: String) -> Control:
	return _game.get_node("Hud/%" + part)


func _text(part: String) -> String:
	return (_hud(part) as Label).text


func _report(title: String, is_right: bool, text: String) -> void:
	_passed += int(is_right)
	_failed += int(not is_right)
	print("%s %s: %s" % ["PASS" if is_right else "FAIL", title, text])
