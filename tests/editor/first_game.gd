@tool
extends "editor_test.gd"
## Follows docs/getting-started.md, and leaves the game that xtask then plays and exports.


func test_the_manuals_first_game_is_built() -> void:
	path = "res://main.tscn"
	await open_level()
	var ground: CSGBox3D = add(CSGBox3D.new())
	ground.size = Vector3(40, 1, 40)
	ground.position.y = -0.5
	ground.use_collision = true
	var player := await make_character(add_model())
	ProjectSettings.set_setting("physics/common/physics_interpolation", true)
	player.set_script(load("res://player.gd"))

	var animator: RustCharacterAnimator = player.get_node("Animator")
	animator.clip_names = {"kick": animator.get_setup_report().clips.dodge}
	check_equal(animator.save_profile("res://hero.ron"), OK, "the profile is saved")
	animator.clip_names = {}
	animator.profile = load("res://hero.ron")
	EditorInterface.get_file_system_dock().navigate_to_path("res://moves/")
	var guest := await make_character(add_model("res://tall.glb"))
	guest.name = "Guest"
	guest.player_controlled = false
	guest.position.x = 5.0
	var sources: Array = guest.get_node("Animator").clip_sources
	check_equal(sources, [load("res://moves/bare_clips.glb")], "the folder's clip files")
	add(RustCharacterDebugOverlay.new(), player)
	add(Node.new()).set_script(load("res://editor/play.gd"))
	save()
	ProjectSettings.set_setting("application/run/main_scene", path)
	check_equal(ProjectSettings.save(), OK, "the project is saved")
