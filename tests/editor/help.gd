@tool
extends "editor_test.gd"
## Every class that a user can create has an icon, and help for each of its members.

const NO_HELP := "There is currently no description"


func test_every_class_has_an_icon() -> void:
	var extension := ConfigFile.new()
	extension.load(Addon.path("rust_character.gdextension"))
	for type in await _pages():
		var icon: String = extension.get_value("icons", type, "")
		var file := Addon.path(icon)
		check(ResourceLoader.exists(file, "Texture2D"), type + " has no icon")


func test_every_member_has_help() -> void:
	var pages := await _pages()
	for type in pages:
		var text := pages[type]
		var lines := text.split("\n", false)
		for index in lines.size():
			check(NO_HELP not in lines[index], "%s: no help for %s" % [type, lines[index - 1]])
		for member in ClassDB.class_get_property_list(type, true):
			var is_listed: bool = member.usage & PROPERTY_USAGE_GROUP or member.name in text
			check(is_listed, "%s.%s is not on the page" % [type, member.name])


## The text of each class's help page. An internal class has none.
func _pages() -> Dictionary[String, String]:
	var pages: Dictionary[String, String] = {}
	var scripts := EditorInterface.get_script_editor()
	for type in ClassDB.get_class_list():
		if type.begins_with("RustCharacter"):
			scripts.goto_help("class_name:" + type)
			await settle()
			var page := controls("RichTextLabel", scripts.find_child(type, true, false))[0]
			if page.get_parsed_text():
				pages[type] = page.get_parsed_text()
	check(pages.has("RustCharacterController"), "the pages are read")
	return pages
