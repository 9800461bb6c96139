package main

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"
)

// No flag takes a secret, since anyone on a machine can read its command lines.
const (
	userVariable     = "DIALSIEVE_KAFKA_USER"
	passwordVariable = "DIALSIEVE_KAFKA_PASSWORD"
)

// kafkaFlags is how to reach the brokers.
type kafkaFlags struct {
	brokers                       []string
	useTLS                        bool
	authority, certificate, key   string
	mechanism, user, passwordFile string
}

func (f *kafkaFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.brokers, "brokers", nil, "some of the brokers, as `HOST:PORT`,...")
	flags.BoolVar(&f.useTLS, "tls", false, "use TLS (default: on with --sasl or any --tls- flag, unless --tls=false)")
	flags.StringVar(&f.authority, "tls-ca", "", "PEM `FILE` of the authorities to trust (default: the system's)")
	flags.StringVar(&f.certificate, "tls-cert", "", "PEM `FILE` of the worker's own certificate")
	flags.StringVar(&f.key, "tls-key", "", "PEM `FILE` of its key")
	flags.StringVar(&f.mechanism, "sasl", "", "plain, scram-sha-256 or scram-sha-512")
	flags.StringVar(&f.user, "user", "", "the SASL user's `NAME` (default: $"+userVariable+")")
	flags.StringVar(&f.passwordFile, "password-file", "", "`FILE` with the SASL password (default: $"+passwordVariable+")")
	cobra.CheckErr(cmd.MarkFlagRequired("brokers"))
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
}

func (f *kafkaFlags) options(cmd *cobra.Command) ([]kgo.Opt, error) {
	for i, broker := range f.brokers {
		if f.brokers[i] = strings.TrimSpace(broker); f.brokers[i] == "" || strings.ContainsAny(broker, "/@") {
			return nil, errors.New("give each of --brokers as HOST:PORT, with no scheme or user")
		}
	}
	if len(f.brokers) == 0 {
		return nil, errors.New("--brokers is empty")
	}
	options := []kgo.Opt{kgo.SeedBrokers(f.brokers...), kgo.ClientID("dialsieve"), kgo.DisableClientMetrics()}
	hasFiles := f.authority+f.certificate != ""
	switch refused := cmd.Flags().Changed("tls") && !f.useTLS; {
	case refused && hasFiles:
		return nil, errors.New("--tls=false cannot go with --tls-ca or --tls-cert")
	case !refused && (f.useTLS || hasFiles || f.mechanism != ""):
		config, err := f.tlsConfig(cmd)
		if err != nil {
			return nil, err
		}
		options = append(options, kgo.DialTLSConfig(config))
	}
	if f.mechanism+f.user+f.passwordFile == "" {
		return options, nil
	}
	mechanism, err := f.sasl(cmd)
	return append(options, kgo.SASL(mechanism)), err
}

func (f *kafkaFlags) tlsConfig(cmd *cobra.Command) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if f.authority != "" {
		pem, err := readText(cmd, f.authority)
		if err != nil {
			return nil, err
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM([]byte(pem)) {
			return nil, fmt.Errorf("%s has no certificate in PEM", f.authority)
		}
	}
	if f.certificate != "" {
		certificate, err1 := readText(cmd, f.certificate)
		key, err2 := readText(cmd, f.key)
		own, err3 := tls.X509KeyPair([]byte(certificate), []byte(key))
		if err := cmp.Or(err1, err2, err3); err != nil {
			return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		config.Certificates = []tls.Certificate{own}
	}
	return config, nil
}

func (f *kafkaFlags) sasl(cmd *cobra.Command) (_ sasl.Mechanism, err error) {
	user, password := cmp.Or(f.user, os.Getenv(userVariable)), os.Getenv(passwordVariable)
	if f.passwordFile != "" {
		if password, err = readText(cmd, f.passwordFile); err != nil {
			return nil, err
		}
		password = strings.TrimRight(password, "\r\n")
	}
	mechanism, known := map[string]sasl.Mechanism{
		"plain":         plain.Auth{User: user, Pass: password}.AsMechanism(),
		"scram-sha-256": scram.Auth{User: user, Pass: password}.AsSha256Mechanism(),
		"scram-sha-512": scram.Auth{User: user, Pass: password}.AsSha512Mechanism(),
	}[strings.ToLower(f.mechanism)]
	switch {
	case !known:
		return nil, fmt.Errorf("--sasl is %q: with a user or password it must be plain, scram-sha-256 or scram-sha-512", f.mechanism)
	case user == "" || password == "":
		return nil, fmt.Errorf("--sasl needs --user or $%s, and --password-file or $%s", userVariable, passwordVariable)
	}
	return mechanism, nil
}
