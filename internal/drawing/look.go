// Package drawing has the types by which a map format tells the inspector how to draw its objects.
// Both import this package, so the inspector need not import any format. Distances are pixels, with
// y down.
package drawing

// Kind is what sort of thing an object is drawn as.
type Kind string

// Layers have no position of their own, and can't be picked.
const (
	Group     Kind = "group"
	TileLayer Kind = "tiles"
	// Backdrop is a colour or an image that lies under the children and the later layers.
	Backdrop Kind = "backdrop"
)

// Figures stand at their object's x and y.
const (
	Rectangle Kind = "rectangle"
	Ellipse   Kind = "ellipse"
	Capsule   Kind = "capsule"
	Cross     Kind = "cross"
	Point     Kind = "point"
	Polygon   Kind = "polygon"
	Polyline  Kind = "polyline"
	Words     Kind = "text"
	// Picture is only its sprites.
	Picture Kind = "picture"
)

// IsLayer reports whether a kind is no figure.
func (k Kind) IsLayer() bool { return k == Group || k == TileLayer || k == Backdrop }

// Look is how one object is drawn. It isn't changed once it is made.
type Look struct {
	Kind   Kind `json:"kind"`
	Hidden bool `json:"hidden,omitempty"`
	Locked bool `json:"locked,omitempty"`
	// Opacity is nil for 1. It, Tint and Offset also hold for all that is below the object.
	Opacity *float64   `json:"opacity,omitempty"`
	Tint    string     `json:"tint,omitempty"`
	Offset  [2]float64 `json:"offset,omitzero"`
	// Z orders siblings, the lowest first. Equal ones keep the level's order.
	Z int `json:"z,omitempty"`
	// Plane is set in a layer of objects.
	Plane *Plane `json:"plane,omitempty"`
	// Cells is how many a tile layer has, empty ones included.
	Cells int `json:"cells,omitempty"`
	// Layout differs between two states of a tile layer whose tiles lie differently.
	Layout string `json:"layout,omitempty"`

	// Box is x, y, width and height, from the object's position.
	Box [4]float64 `json:"box,omitzero"`
	// Rotation is in degrees, clockwise about the position.
	Rotation float64      `json:"rotation,omitempty"`
	Points   [][2]float64 `json:"points,omitempty"`
	// Color is that of the outline, or for a layer of objects that of its children.
	Color string `json:"color,omitempty"`
	// Fill is the opacity of Color inside the outline.
	Fill    float64  `json:"fill,omitempty"`
	Sprites []Sprite `json:"sprites,omitempty"`
	Text    *Text    `json:"text,omitempty"`
	// Problem says what of the object is not drawn, and why.
	Problem string `json:"problem,omitempty"`
}

// Plane is how a layer places its objects.
type Plane struct {
	// Axes are where a step along x and one along y lead. Pictures and texts stay upright.
	Axes [2][2]float64 `json:"axes"`
	// TopDown draws the objects that stand lower over the others.
	TopDown bool `json:"topDown,omitempty"`
}

// Square is the axes of an orthogonal map.
var Square = [2][2]float64{{1, 0}, {0, 1}}

// Unproject returns the x and y that lead to a point.
func (p *Plane) Unproject(to [2]float64) (x, y float64) {
	across, down := p.Axes[0], p.Axes[1]
	area := across[0]*down[1] - across[1]*down[0]
	return (to[0]*down[1] - to[1]*down[0]) / area, (across[0]*to[1] - across[1]*to[0]) / area
}

// Sprite is a part of an image, or a patch of colour, in a box.
type Sprite struct {
	// Image is an id from [Images]. With neither it nor Color, the sprite stands for one that is unknown.
	Image int    `json:"image,omitempty"`
	Color string `json:"color,omitempty"`
	// From is x, y, width and height in the image. A side of 0 is the image's.
	From [4]float64 `json:"from,omitzero"`
	// Sheet, if set, gives From's x and y.
	Sheet *Sheet `json:"sheet,omitempty"`
	// At is where the Anchor of the box lies, and Anchor goes from 0 to 1 along each side.
	At     [2]float64 `json:"at,omitzero"`
	Anchor [2]float64 `json:"anchor,omitzero"`
	// Size is the box's. A side of 0 is From's.
	Size [2]float64 `json:"size,omitzero"`
	// Shift moves the box, by pixels of the image.
	Shift [2]float64 `json:"shift,omitzero"`
	// Fit keeps the proportions, in the middle of the box.
	Fit bool `json:"fit,omitempty"`
	// Repeat fills the box with copies that keep their size. Endless goes on beyond it, along x and y.
	Repeat  bool    `json:"repeat,omitempty"`
	Endless [2]bool `json:"endless,omitzero"`
	// FlipDiagonal swaps x and y before the other flips, and keeps the box's lower left corner.
	FlipX        bool `json:"flipX,omitempty"`
	FlipY        bool `json:"flipY,omitempty"`
	FlipDiagonal bool `json:"flipDiagonal,omitempty"`
	// Opacity is nil for 1.
	Opacity *float64 `json:"opacity,omitempty"`
}

// Sheet is a tile's number in an image that is cut into rows. Only the image tells how long those are.
type Sheet struct {
	Index   int     `json:"index"`
	Margin  float64 `json:"margin,omitempty"`
	Spacing float64 `json:"spacing,omitempty"`
}

// Text is words in a box.
type Text struct {
	Words  string  `json:"words"`
	Family string  `json:"family"`
	Size   float64 `json:"size"`
	Bold   bool    `json:"bold,omitempty"`
	Italic bool    `json:"italic,omitempty"`
	Wrap   bool    `json:"wrap,omitempty"`
	// Align is the place of the words in the box, from 0 to 1 along each side.
	Align [2]float64 `json:"align,omitzero"`
}

// Opacity returns a value for [Look.Opacity] or [Sprite.Opacity].
func Opacity(x float64) *float64 {
	if x < 1 {
		return new(max(x, 0))
	}
	return nil
}
