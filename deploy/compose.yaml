# Several Wakagi servers on one PostgreSQL, behind a plain round-robin proxy.
#   DATABASE_PASSWORD=… PUBLIC_URL=http://trees.example docker compose -f deploy/compose.yaml up --build
services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: wakagi
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?letters and digits only}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, wakagi]
      interval: 3s
    restart: unless-stopped

  wakagi:
    build: ..
    environment:
      WAKAGI_DATABASE: postgresql+psycopg://wakagi:${DATABASE_PASSWORD}@database/wakagi
      WAKAGI_PUBLIC_URL: ${PUBLIC_URL:?the address that students type}
      # Only the proxy can reach these containers, and it overwrites the header.
      FORWARDED_ALLOW_IPS: "*"
    deploy:
      replicas: 3
    depends_on:
      database:
        condition: service_healthy
    restart: unless-stopped

  proxy:
    image: nginx:stable
    ports:
      - "80:80"
      # - "443:443"
    volumes:
      - ./nginx.conf:/etc/nginx/nginx.conf:ro
      - ./https.conf:/etc/nginx/https.conf:ro
      # - /path/to/certificates:/etc/nginx/tls:ro
    depends_on:
      - wakagi
    restart: unless-stopped

volumes:
  database:
