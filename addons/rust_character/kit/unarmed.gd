extends RustCharacterItem
## Bare hands. The punch, its hit window and its damage are set on the Melee child.

@onready var _melee: RustCharacterMelee = $Melee


func _use() -> void:
	_melee.swing()
