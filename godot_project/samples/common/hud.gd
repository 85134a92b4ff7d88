extends CanvasLayer
## Lists a sample's controls, and shows what its player is doing.

@export var player: RustCharacterController
## One on each line: what it does, the key and the gamepad's button, with "|" between them.
@export_multiline var controls := ""

@onready var _state: Label = $State


func _ready() -> void:
	var columns := $Panel/Columns.get_children()
	for index in columns.size():
		var cells := PackedStringArray()
		for line in controls.split("\n"):
			cells.append(line.get_slice("|", index).strip_edges())
		var column: Label = columns[index]
		column.text = "\n".join(cells)


func _process(_delta: float) -> void:
	if player:
		_state.text = "%s   %.1f m/s" % [player.get_state_name(), player.velocity.length()]
