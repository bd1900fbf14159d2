# The service behind Caddy, with the settings in .env beside this file. See docs/going-public.md.
name: living-forest

services:
  forest:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    ports:
      - "25:2525"
    volumes:
      - games:/var/lib/forest
    init: true
    restart: unless-stopped
    stop_grace_period: 30s

  caddy:
    image: caddy:2
    environment:
      FOREST_BASE_URL: ${FOREST_BASE_URL:?Make .env from forest.env, as docs/going-public.md says}
      FOREST_UPSTREAM: forest:8000
    ports:
      - "80:80"
      - "443:443"
      - "443:443/udp"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

volumes:
  games:
  certificates:
