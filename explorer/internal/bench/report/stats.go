package report

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// upper is the quantile at the top of a 95% interval.
const upper = 0.975

// Estimate is a mean of N values. Its 95% interval is nil where they are too few for one.
type Estimate struct {
	Mean     float64     `json:"mean"`
	Interval *[2]float64 `json:"interval"`
	N        int         `json:"n"`
}

// estimate gives a measure's mean, by the method that suits it.
func estimate(measure string, values []float64) *Estimate {
	switch measure {
	case passRate:
		return share(values)
	case bestShare, lateShare:
		return meanWithin(values, 0, 1)
	}
	return mean(values)
}

// estimateDifference does the same for a measure's paired differences.
func estimateDifference(measure string, differences []float64) *Estimate {
	switch measure {
	case passRate:
		return shareDifference(differences)
	case bestShare, lateShare:
		return meanWithin(differences, -1, 1)
	}
	return mean(differences)
}

// mean has Student's interval. Like the others here, it is nil for no values.
func mean(values []float64) *Estimate {
	if len(values) == 0 {
		return nil
	}
	e, n := &Estimate{Mean: stat.Mean(values, nil), N: len(values)}, float64(len(values))
	if n > 1 {
		half := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(upper) * stat.StdErr(stat.StdDev(values, nil), n)
		e.Interval = &[2]float64{e.Mean - half, e.Mean + half}
	}
	return e
}

// meanWithin is a mean whose interval is cut at the ends of a range. An end that some value
// passes, as a negative score's share does, is no limit.
func meanWithin(values []float64, low, high float64) *Estimate {
	e := mean(values)
	if e == nil || e.Interval == nil {
		return e
	}
	if slices.Min(values) >= low {
		e.Interval[0] = max(e.Interval[0], low)
	}
	if slices.Max(values) <= high {
		e.Interval[1] = min(e.Interval[1], high)
	}
	return e
}

// share is the mean of values from 0 to 1, with Wilson's interval.
func share(values []float64) *Estimate {
	e := mean(values)
	if e != nil {
		z, n, p := distuv.UnitNormal.Quantile(upper), float64(e.N), e.Mean
		centre, half := (n*p+z*z/2)/(n+z*z), z*math.Sqrt(n*p*(1-p)+z*z/4)/(n+z*z)
		e.Interval = &[2]float64{max(centre-half, 0), min(centre+half, 1)}
	}
	return e
}

// shareDifference is the mean of paired differences between shares, with Agresti and Min's interval:
// half a pair is added for each of the four outcomes, so that few disagreements don't pass for certainty.
func shareDifference(differences []float64) *Estimate {
	e := mean(differences)
	if e != nil {
		n, sum, squares := float64(e.N)+2, 0.0, 1.0
		for _, d := range differences {
			sum, squares = sum+d, squares+d*d
		}
		half := distuv.UnitNormal.Quantile(upper) * math.Sqrt(squares-sum*sum/n) / n
		e.Interval = &[2]float64{max(sum/n-half, -1), min(sum/n+half, 1)}
	}
	return e
}

// signTest is the chance of a split at least this uneven, either way, if the arms were alike.
func signTest(better, worse int) float64 {
	return min(2*distuv.Binomial{N: float64(better + worse), P: 0.5}.CDF(float64(min(better, worse))), 1)
}
