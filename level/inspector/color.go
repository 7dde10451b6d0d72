package inspector

import (
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/propbag/propbag/classdef"
	"github.com/propbag/propbag/level"
)

func (f *field) color() (color classdef.RGBA, ok bool) {
	if f.text == "" {
		return color, false
	}
	err := f.declaration.Decode(f.text, &color)
	return color, usable(err) && !slices.ContainsFunc(color[:], infinite)
}

// colorScale returns what stands for full intensity: 255 if red, green and blue are
// written as bytes, and else 1.
func (f *field) colorScale() float64 {
	numbers := numbersIn(f.text)
	if len(numbers) < 3 {
		return 1
	}
	brightest := slices.Max(numbers[:3])
	if brightest > 1 && brightest <= 255 && !strings.Contains(f.text[:spansIn(f.text)[2][1]], ".") {
		return 255
	}
	return 1
}

// shade returns red, green and blue from 0 to 1, or nil.
func (f *field) shade() []float64 {
	color, ok := f.color()
	if !ok {
		return nil
	}
	scale := f.colorScale()
	return []float64{color[0] / scale, color[1] / scale, color[2] / scale}
}

// paint changes red, green and blue, and keeps the alpha and the notation.
func (f *field) paint(rgb []byte) error {
	like := strings.TrimSpace(f.text)
	if digits, isHex := strings.CutPrefix(like, "#"); isHex {
		f.text = "#" + hex.EncodeToString(rgb)
		if len(digits) == 8 {
			f.text += digits[6:]
		} else if len(digits) == 4 {
			f.text += digits[3:] + digits[3:]
		}
		return nil
	}
	scale, numbers := f.colorScale(), field{text: f.text, declaration: f.declaration}
	if len(numbers.numbers()) < 3 {
		numbers = field{text: "0 0 0"}
		if color, ok := f.color(); ok && color[3] != 1 {
			numbers.text += fmt.Sprint(" ", color[3])
		}
	}
	for i, b := range rgb {
		if err := numbers.setNumber(i, math.Round(float64(b)*scale/255*1000)/1000, false); err != nil {
			return err
		}
	}
	f.text = numbers.text
	return nil
}

type paintRequest struct {
	propertyRequest
	Color   string `json:"color"`
	Gesture string `json:"gesture"`
}

// paint is the colour picker.
func (s *session) paint(request paintRequest) (status, error) {
	rgb, err := hex.DecodeString(strings.TrimPrefix(request.Color, "#"))
	if err != nil || len(rgb) != 3 {
		return status{}, badRequest(`"color" must be like "#ff8000"`)
	}
	return s.editEach(request.propertyRequest, request.Gesture, func(r *retouch, o level.Object, name string) error {
		return r.rewrite(o, name, func(f *field) error { return f.paint(rgb) })
	})
}
