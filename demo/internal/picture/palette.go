package picture

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
)

type rgb [3]uint8

const (
	// transparent is the index of the pixels that a frame leaves as they are.
	transparent = 0
	maxColours  = 255
)

// cluster is some colours that will share an entry of the palette.
type cluster struct {
	members []weighted
	mean    rgb
	// spread is the squared error along the channel that has the most.
	spread  float64
	channel int
}

type weighted struct {
	colour rgb
	pixels float64
}

// choosePalette returns a palette for the counted colours, and the index of each. It is exact if they fit.
// Otherwise the cluster with the most error is halved until the palette is full, which keeps large areas true.
func choosePalette(counts map[rgb]int) ([]rgb, map[rgb]uint8) {
	var all []weighted
	for _, colour := range slices.SortedFunc(maps.Keys(counts), func(a, b rgb) int { return bytes.Compare(a[:], b[:]) }) {
		all = append(all, weighted{colour, float64(counts[colour])})
	}
	clusters := []cluster{newCluster(all)}
	for len(clusters) < min(maxColours, len(all)) {
		worst := 0
		for i := range clusters {
			if clusters[i].spread > clusters[worst].spread {
				worst = i
			}
		}
		low, high := clusters[worst].split()
		clusters[worst] = low
		clusters = append(clusters, high)
	}
	palette, places := []rgb{transparent: {}}, make(map[rgb]uint8, len(all))
	for _, c := range clusters {
		for _, member := range c.members {
			places[member.colour] = uint8(len(palette))
		}
		palette = append(palette, c.mean)
	}
	return palette, places
}

func newCluster(members []weighted) cluster {
	c := cluster{members: members}
	for channel := range c.mean {
		var pixels, sum, spread float64
		for _, m := range members {
			pixels, sum = pixels+m.pixels, sum+m.pixels*float64(m.colour[channel])
		}
		mean := sum / pixels
		for _, m := range members {
			off := float64(m.colour[channel]) - mean
			spread += m.pixels * off * off
		}
		c.mean[channel] = uint8(mean + 0.5)
		if spread > c.spread {
			c.spread, c.channel = spread, channel
		}
	}
	return c
}

func (c cluster) split() (low, high cluster) {
	slices.SortFunc(c.members, func(a, b weighted) int { return cmp.Compare(a.colour[c.channel], b.colour[c.channel]) })
	// The mean is rounded, so it may equal the lowest value.
	limit := max(c.mean[c.channel], c.members[0].colour[c.channel]+1)
	at := slices.IndexFunc(c.members, func(m weighted) bool { return m.colour[c.channel] >= limit })
	return newCluster(c.members[:at]), newCluster(c.members[at:])
}
