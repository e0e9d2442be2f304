package picture

// A photo has too many colours to count one by one, so they are counted in bins of 6 bits a channel.
const binCount = 1 << 18

func binOf(c rgb) int { return int(c[0]>>2)<<12 | int(c[1]>>2)<<6 | int(c[2]>>2) }

// ditherer chooses a palette for a frame with photos in it, and mixes its colours where none is close.
type ditherer struct {
	// bins holds the sum of each channel, and the count of pixels.
	bins    [binCount][4]uint64
	palette []rgb
	// nearest holds a place in the palette for each bin, or transparent until it is known.
	nearest [binCount]uint8
}

func (d *ditherer) count(colour rgb, pixels int) {
	bin := &d.bins[binOf(colour)]
	for channel, value := range colour {
		bin[channel] += uint64(value) * uint64(pixels)
	}
	bin[3] += uint64(pixels)
}

// choose makes the palette from what has been counted, and starts the count again.
func (d *ditherer) choose() []rgb {
	counts := map[rgb]int{}
	for i := range d.bins {
		if bin := &d.bins[i]; bin[3] > 0 {
			mean := func(channel int) uint8 { return uint8((bin[channel] + bin[3]/2) / bin[3]) }
			counts[rgb{mean(0), mean(1), mean(2)}] = int(bin[3])
			*bin = [4]uint64{}
		}
	}
	clear(d.nearest[:])
	d.palette, _ = choosePalette(counts)
	return d.palette
}

func (d *ditherer) closest(c rgb) uint8 {
	bin := binOf(c)
	if d.nearest[bin] == transparent {
		least := 1 << 30
		for i, entry := range d.palette {
			r, g, b := int(entry[0])-int(c[0]), int(entry[1])-int(c[1]), int(entry[2])-int(c[2])
			if distance := r*r + g*g + b*b; i != transparent && distance < least {
				least, d.nearest[bin] = distance, uint8(i)
			}
		}
	}
	return d.nearest[bin]
}

// thresholds is an ordered dither. Unlike one that spreads errors, it repeats, and so packs well.
var thresholds = [4][4]int{{1, 17, 5, 21}, {25, 9, 29, 13}, {7, 23, 3, 19}, {31, 15, 27, 11}}

// mixture returns the two entries between which a colour lies, and how many 32nds of the way it is to the second.
func (d *ditherer) mixture(c rgb) (first, second uint8, share int) {
	first = d.closest(c)
	var beyond rgb
	var miss [3]int
	for channel := range c {
		miss[channel] = int(c[channel]) - int(d.palette[first][channel])
		beyond[channel] = uint8(min(max(0, int(c[channel])+3*miss[channel]), 255))
	}
	second = d.closest(beyond)
	along, length := 0, 0
	for channel := range c {
		step := int(d.palette[second][channel]) - int(d.palette[first][channel])
		along, length = along+step*miss[channel], length+step*step
	}
	return first, second, 32 * along / max(1, length)
}

// fill writes a run of one colour that begins at x and y.
func (d *ditherer) fill(run []uint8, x, y int, colour rgb) {
	first, second, share := d.mixture(colour)
	for i := range run {
		run[i] = first
		if share > thresholds[y&3][(x+i)&3] {
			run[i] = second
		}
	}
}
